import pytest

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.message import parse
from saywhy.core.references import find_references
from saywhy.core.rules.references import refers_to_issue
from saywhy.core.rules.rule import Context

BODY = "Cap retries\n\n"


@pytest.mark.parametrize(
    "text",
    [
        "#12", "#333", "GH-12", "gh-12", "octo/repo#12", "PROJ-12", "AB#12", "rhbz#2001234", "bsc#1190000",
        "b/27820181",
        "https://git.example.com/o/r/issues/12",
        "https://dev.azure.com/org/project/_workitems/edit/123",
        "https://bugs.launchpad.net/ubuntu/+source/curl/+bug/1234567",
        "https://bugs.debian.org/987654",
        "https://bugs.debian.org/cgi-bin/bugreport.cgi?bug=987654",
        "https://crbug.com/1234567",
        "https://issuetracker.google.com/263984710",
        "https://linear.app/acme/issue/ENG-12/cap-retries",
        "https://app.shortcut.com/acme/story/1234/cap-retries",
    ],
)  # fmt: skip
def test_forms_of_a_reference(text):
    for message in (f"Behebt {text}, endlich", f"修复{text} 的问题", f"{BODY}Fixes {text}.", f"Cap retries ({text})"):
        assert find_references(message) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "PROJ-12 Cap retries", "PROJ-12 fixed the retries", "[PLT-9] cap retries", "fix(OPS-7): cap retries",
        "Cap retries PROJ-123", "Cap retries [sc-1234]", "[ch1234] Cap retries", "bpo-12345: Cap retries",
        "Bug 1234567 - Cap retries", "Add a test for issue 1492", "Fix the link colour #482", "#333 Darken the border",
        "Revert the colour change of #1978", f"{BODY}Bug: 263984710", f"{BODY}Bug: chromium:1284275",
        f"{BODY}BUG=603166", f"{BODY}Closes-Bug: 1234567", f"{BODY}Task-number: QTBUG-1234", f"{BODY}Closes ES-12",
        f"{BODY}Jira: proj-1234", f"{BODY}OPS-7", f"{BODY}LP: #1234567", f"{BODY}Broken since #670 landed.",
        "Fix PROJ-12 crash", "PROJ-1 Add a cap", "JDK-8301234: Cap retries", "8301234: Cap retries", "[RS-123] Cap",
        "HTTP-123: cap retries", "Cap retries [sc-12]", "PROJ-64: Cap retries", "Cap retries #333", f"{BODY}PR: 271234",
        f"{BODY}rdar://12345678", f"{BODY}As reported in PROJ-12 the queue stalls.", f"{BODY}Fixes: TLS-12",
    ],
)  # fmt: skip
def test_places_of_a_reference(text):
    assert len(find_references(text)) == 1


def test_a_list_continues_a_reference():
    assert find_references(f"{BODY}Closes OPS-1, OPS-2 and OPS-3") == ["OPS-1", "OPS-2", "OPS-3"]


@pytest.mark.parametrize(
    "text",
    [
        "Add AVX-512 kernels", "Add DHT-22 driver", "Fix ARINC-429 parity", "Enable DMX-512", "Switch to QWEN-3",
        "Add a driver for BME-280", "NMEA-183 support", "Fix UTF-8", "Fixes MIL-1553 parsing", "Hash files (SHA-256)",
        "Use GPL-3.0", "Build for [x86-64]", "Use &#12; here", "Use #0", "Use C#9", "Load PKCS#11 modules",
        "Change the link colour to #333", "Set the background to #123456", "Use #222 for headings",
        "Change the title from #666 to #333", "Use #12abef", "Fix the build, attempt #2", "bug: 404 on the login page",
        "Issue 301 redirects for old pages", "Link https://example.com/a#12", f"{BODY}Assisted-by: GLM-4",
        f"{BODY}Model: QWEN-3", f"{BODY}Co-authored-by: Agent (QWEN-3) <a@example.com>", f"{BODY}Bug: none",
        f'{BODY}Fixes: 1234567 ("Add retries")', f"{BODY}#1 0x4005d4 in main", f"{BODY}```\nwarning #437\n```",
        "Fix BLAKE-256", "Fix ARM-64", "Fix WPA-2", "Fix ESP-32 crash", "Add tests for NEON-128", "color: #112233",
        "Add sensor driver BME-280", "Support charset GB-2312", "Make headings #222", "Replace #999 with #777",
    ],
)  # fmt: skip
def test_look_alikes_are_no_references(text):
    assert find_references(text) == []


def test_the_teams_ticket_pattern_is_a_reference():
    text = "Cap retries for case 00123"
    plain, with_pattern = Config(), Config().with_rules(ticket=r"case \d{5}")
    assert not refers_to_issue(Context(parse(text), Commit(text), plain))
    assert refers_to_issue(Context(parse(text), Commit(text), with_pattern))
