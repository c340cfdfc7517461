"""deploy/ against its linters and schemas, against the CLI that it calls, and against its own safe defaults."""

import argparse
import importlib
import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from saywhy.cli.main import COMMANDS
from tests.support import ROOT

DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
FILES = {path: list(yaml.safe_load_all(path.read_text())) for path in (ROOT / "deploy/kubernetes").rglob("*.yaml")}
RESOURCES = [item for path in sorted(FILES) for item in FILES[path] if item["kind"] != "Kustomization"]
PODS = [
    item["spec"].get("template", item)
    for item in RESOURCES
    if item["kind"] in ("Pod", "Deployment", "StatefulSet", "Job")
]
CONTAINERS = [container for pod in PODS for container in pod["spec"]["containers"]]
OURS = [container for container in CONTAINERS if container["image"].startswith("saywhy:")]


@pytest.mark.parametrize(
    "command",
    [
        "hadolint deploy/Dockerfile",
        "check-jsonschema --builtin-schema vendor.compose-spec deploy/compose.yaml",
    ],
)
def test_the_linters_pass(command):
    program, *arguments = command.split()
    done = subprocess.run([Path(sys.executable).with_name(program), *arguments], cwd=ROOT, capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_manifests_fit_the_schemas_of_kubernetes():
    for resource in RESOURCES:
        kubernetes_validate.validate(resource, "1.37", strict=True)
    misspelt = {**RESOURCES[0], "specs": {}}
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(misspelt, "1.37", strict=True)


def test_each_kustomization_lists_its_folder():
    for path in (ROOT / "deploy/kubernetes").rglob("kustomization.yaml"):
        listed = {path.parent / name for name in FILES[path][0]["resources"] if name != "../base"}
        assert listed == set(path.parent.glob("*.yaml")) - {path}


def test_every_command_is_one_that_the_cli_takes():
    commands = [json.loads(line) for line in re.findall(r"(?m)^CMD (.*)", DOCKERFILE)]
    commands += [service["command"] for service in SERVICES.values() if "build" in service]
    commands += [container["args"] for container in OURS if "args" in container]
    assert {name for name, *_ in commands} == {"serve", "worker", "train"}
    for name, *arguments in commands:
        parser = argparse.ArgumentParser(allow_abbrev=False)
        importlib.import_module(COMMANDS[name][0]).configure(parser)
        parser.parse_args(arguments)


def test_every_image_is_a_stage_that_runs_as_no_root():
    used = {service["build"]["target"] for service in SERVICES.values() if "build" in service}
    used |= {container["image"].removeprefix("saywhy:") for container in OURS}
    assert used == set(re.findall(r"(?m)^FROM runtime AS (\w+)", DOCKERFILE))
    assert re.findall(r"(?m)^USER (.*)", DOCKERFILE) == ["10001:10001"]


def test_the_build_context_holds_all_that_the_wheel_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    let_in = re.findall(r"(?m)^!(.*)", (ROOT / "deploy/Dockerfile.dockerignore").read_text())
    assert {*wheel["packages"], *wheel["force-include"], project["project"]["readme"]} <= set(let_in)


def test_nothing_is_privileged():
    for pod in PODS:
        assert pod["spec"]["securityContext"]["runAsNonRoot"] and not pod["spec"]["automountServiceAccountToken"]
    confined = {"allowPrivilegeEscalation": False, "readOnlyRootFilesystem": True, "capabilities": {"drop": ["ALL"]}}
    assert all(container["securityContext"] == confined for container in CONTAINERS)
    for service in SERVICES.values():
        assert service["read_only"] and service["cap_drop"] == ["ALL"] and ("build" in service or service["user"])
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", ()))


def test_there_is_no_default_password():
    assert all(item["kind"] != "Secret" for item in RESOURCES)
    for service in SERVICES.values():
        assert re.search(r"\$\{\w+_PASSWORD:\?", json.dumps(service))
    assert ":-" not in json.dumps(SERVICES)


def test_the_ingress_has_a_class():
    assert [bool(item["spec"].get("ingressClassName")) for item in RESOURCES if item["kind"] == "Ingress"] == [True]


def test_the_gpu_worker_replaces_the_cpu_workers():
    (overlay,) = FILES[ROOT / "deploy/kubernetes/gpu/kustomization.yaml"]
    (worker,) = FILES[ROOT / "deploy/kubernetes/base/worker.yaml"]
    assert overlay["replicas"] == [{"name": worker["metadata"]["name"], "count": 0}]
