"""Load the Action's config from a commit that the event cannot change, and from the organisation that it extends."""

import os
from functools import partial
from pathlib import Path

from saywhy import git
from saywhy.cli import configs
from saywhy.cli.action.checkout import FULL_CHECKOUT, branch_tip, require
from saywhy.cli.action.event import read_event
from saywhy.cli.action.facts import GitFacts
from saywhy.cli.organisation import choose_organisation, fetch_config
from saywhy.core.config.layering import ConfigFile, ConfigUnavailable, load_layers, other_owner
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.config.parsing import MAX_CONFIG_BYTES
from saywhy.core.config.schema import CONFIG_PATHS, Config
from saywhy.errors import SaywhyError
from saywhy.git.organisation import Organisation
from saywhy.github.payloads import WorkflowEvent

_GIVE_A_TOKEN = "If it is private, give the Action a token that can read it, as the input `config-token`."


def find_config(event_path: Path, named: Path | None) -> LoadedConfig:
    """Read the file from the base of a pull request or a merge group, or from the default branch of a push."""
    file = configs.own_file(named) if named else None
    try:
        event = read_event(event_path)
        base = None if named else _trusted_commit(event)
    except SaywhyError as error:
        return _unchecked(str(error), file or configs.own_file(None))
    if base and (found := git.git("ls-tree", "--full-tree", "--name-only", base, "--", *CONFIG_PATHS).split()):
        path = min(found, key=CONFIG_PATHS.index)
        name = f"{path} at {base[:8]}"
        try:
            file = ConfigFile(name, git.start_of_object("blob", f"{base}:{path}", MAX_CONFIG_BYTES + 1))
        except git.GitError:
            return LoadedConfig(Config(mode="enforce"), name, f"{name} could not be fetched. {FULL_CHECKOUT}")
    if file is None:
        return LoadedConfig(Config())
    # The organisation may enforce, so a required check must not pass because its file cannot be read.
    loaded = load_layers(file, partial(_read_organisation, event), "enforce")
    return loaded._replace(private_texts={}) if event.repository.private else loaded


def _unchecked(cause: str, in_checkout: ConfigFile | None) -> LoadedConfig:
    """Return an unusable config in the checkout's mode, so that a required check does not pass unchecked."""

    def unavailable(named: str | None) -> ConfigFile:
        raise ConfigUnavailable(cause)

    mode = load_layers(in_checkout, unavailable, "enforce").config.mode if in_checkout else "advise"
    return LoadedConfig(Config(mode=mode), error=cause)


def _trusted_commit(event: WorkflowEvent) -> str | None:
    pull, group = event.pull_request, event.merge_group
    if base := pull.base.sha if pull else group.base_sha if group else None:
        require(base)
        return base
    if not event.push:
        return None
    require(event.after)
    if tip := branch_tip(event.repository.default_branch):
        return tip
    raise SaywhyError(f"The default branch, which holds the config, could not be fetched. {FULL_CHECKOUT}")


def _read_organisation(event: WorkflowEvent, named: str | None) -> ConfigFile:
    """Fetch the file for each job, because a runner may serve repositories that are not allowed to read it."""
    organisation = _organisation(event)
    if named and named.lower() != organisation.owner.lower():
        raise other_owner(named, organisation.owner)
    token = os.environ.get("SAYWHY_CONFIG_TOKEN", "").strip() or os.environ.get("GITHUB_TOKEN")
    try:
        file = fetch_config(organisation, token=token)
    except git.GitError as error:
        raise ConfigUnavailable(f"{organisation.name} could not be fetched: {error}. {_GIVE_A_TOKEN}") from None
    return file._replace(is_private=not GitFacts(event).is_public(organisation.name))


def _organisation(event: WorkflowEvent) -> Organisation:
    """Take the owner from the event, because the checkout can be of a fork. A token does not work over ssh."""
    organisation, server = choose_organisation(None), os.environ.get("GITHUB_SERVER_URL")
    if server and not organisation.host.startswith(("http", "file:", "/")):
        organisation = organisation._replace(host=f"{server.rstrip('/')}/")
    name = event.repository.full_name or os.environ.get("GITHUB_REPOSITORY", "")
    return organisation._replace(owner=name.partition("/")[0] or organisation.owner)
