import signal

import pytest

from rps_widgets.common.signals import cleanup_on_signals, signals_deferred


@pytest.fixture(autouse=True)
def _ctrl_c_interrupts():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    assert signal.signal(signal.SIGINT, previous) is signal.default_int_handler


def test_a_second_ctrl_c_does_not_interrupt_the_clean_up():
    steps = []

    @cleanup_on_signals()
    def run():
        try:
            signal.raise_signal(signal.SIGINT)
            steps.append("went on")
        finally:
            signal.raise_signal(signal.SIGINT)
            steps.append("cleaned up")

    with pytest.raises(KeyboardInterrupt):
        run()
    assert steps == ["cleaned up"]


def test_a_deferred_signal_comes_when_the_block_has_ended():
    steps = []

    @signals_deferred()
    def save():
        signal.raise_signal(signal.SIGINT)
        steps.append("saved")

    with pytest.raises(KeyboardInterrupt):
        save()
    assert steps == ["saved"]
