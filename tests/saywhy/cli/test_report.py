def test_a_staged_check_tells_an_agent_what_to_do_in_the_repositorys_style(repository, cli):
    for name in "abc":
        repository.commit(f"add module {name}", {f"{name}.py": "TIMEOUT = 10\n"})
    repository.write({"a.py": "TIMEOUT = 30\n"})
    repository.git("add", "a.py")
    shown = cli("check", "--staged", "--message", "stuff", "--strictness", "strict").out
    assert "| raise TIMEOUT from 10 to 30 in a.py\n  |\n  | <Why 30 and not 10?>" in shown
    assert "Take the reason from the task" in shown
    assert "Do not invent a reason" in shown
