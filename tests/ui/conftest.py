import pytest

import intentionality


@pytest.fixture
def add_on(scene):
    """The empty scene, with the add-on registered."""
    intentionality.register()
    yield scene
    intentionality.unregister()
