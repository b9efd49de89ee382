import pytest


@pytest.mark.points(3)
def test_it_greets(submission):
    """It prints an exclamation mark"""
    m = submission.boot()
    m.run()
    assert m.console == "!"


@pytest.mark.points(2)
def test_the_machine(submission):
    """It runs on virt"""
    assert submission.rom.machine.name == "virt"
