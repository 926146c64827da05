"""A worker's main script. It loads this package under the name that the parent knows it by."""

import importlib.util
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

if __name__ == "__main__":
    name, folder, modules = sys.argv[-3:]
    spec: Any = importlib.util.spec_from_file_location(name, Path(__file__).parents[1] / "__init__.py")
    sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[name])
    for module in filter(None, modules.split(",")):
        with suppress(ImportError):  # The call that needs it will say so.
            importlib.import_module(module, name)
    importlib.import_module(f"{name}.batch.serve").serve(folder)
