"""Every rule that a workspace can run: those that ship, and its own."""

from functools import cache
from pathlib import Path

from cleargraph.errors import InvalidRequest
from cleargraph.graph.statements import FOLDER
from cleargraph.validation.file_rules import FILE_RULES
from cleargraph.validation.rules import OWN, Rule, nearest, read_rule
from cleargraph_loaders.messages import Message

PACKS = ("core", "clearai", "quality")
CHECKS = "checks"


@cache
def built_in() -> dict[str, Rule]:
    """By code, pack by pack."""
    rules = list(FILE_RULES)
    for pack in (folder for folder in FOLDER.joinpath("rules").iterdir() if folder.name in PACKS):
        for file in sorted(pack.iterdir(), key=lambda file: file.name):
            if (code := file.name.removesuffix(".cypher")) != file.name:
                rules.append(read_rule(file.read_text(encoding="utf-8"), code, pack.name, file.name))
    return {rule.code: rule for rule in sorted(rules, key=lambda rule: PACKS.index(rule.pack))}


def all_rules(root: Path) -> dict[str, Rule]:
    """The built-in rules, then every `.cypher` file under `checks/`."""
    rules = dict(built_in())
    for file in sorted((root / CHECKS).rglob("*")):
        path = file.relative_to(root).as_posix()
        if file.suffix.lower() != ".cypher" or "/." in path or not file.is_file():
            continue
        if holder := rules.get(file.stem):
            taken = holder.path or Message("a built-in rule")
            raise InvalidRequest(Message("{path}: its name is taken by {holder}. Rename it.", path=path, holder=taken))
        rules[file.stem] = read_rule(read_text(root, path), file.stem, OWN, path)
    return rules


def rule_named(rules: dict[str, Rule], code: str) -> Rule:
    """Raises `InvalidRequest`, with a suggestion."""
    if code not in rules:
        raise InvalidRequest(Message('There is no rule "{code}". {hint}', code=code, hint=nearest(code, rules)))
    return rules[code]


def read_text(root: Path, path: str) -> str:
    """A file that a person wrote."""
    try:
        return (root / path).read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message = Message("{path}, line {line}: The file is not UTF-8 text. Save it as UTF-8.", path=path, line=line)
        raise InvalidRequest(message) from error
    except OSError as error:
        raise InvalidRequest(Message("{path} cannot be read: {cause}.", path=path, cause=error.strerror)) from error
