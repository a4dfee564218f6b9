from tests.runner.conftest import _no_process_is_left_behind, against_rock, folder

__all__ = ["_no_process_is_left_behind", "against_rock", "folder"]
