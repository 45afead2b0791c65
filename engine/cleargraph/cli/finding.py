"""`show` and `tree`."""

import click

from cleargraph.cli.shell import Shell, format_option, report, warn


@click.command()
@click.argument("id")
@click.option("--limit", type=int, default=20, show_default=True, help="The most to list of each thing.")
@format_option
@click.pass_obj
def show(shell: Shell, id: str, limit: int, format: str) -> None:
    """Show an item, its edges, and what is known about it.

    Where two items share an ID, put the kind first: concept:pump, entity:pump.
    """
    result = shell.workspace.find.show(id, limit=limit)
    from cleargraph.cli.found import say_details

    report(result, format, say_details)
    for notice in result.notices:
        warn(f"note: {notice}")


@click.command()
@click.argument("id", required=False)
@click.option("-d", "--depth", type=int, help="How many levels to go down.")
@click.option("--instances", is_flag=True, help="List each concept's entities under it.")
@click.option("--entities", is_flag=True, help="Show entities and their parts, in place of concepts.")
@click.option("--limit", type=int, default=50, show_default=True, help="The most children to list under an item.")
@format_option
@click.pass_obj
def tree(
    shell: Shell, id: str | None, depth: int | None, instances: bool, entities: bool, limit: int, format: str
) -> None:
    """Show the hierarchy of concepts, or an entity's parts."""
    from cleargraph.cli.found import say_outline

    if instances and entities:
        raise click.UsageError("Give only one of --instances and --entities.")
    result = shell.workspace.find.tree(id, depth=depth, limit=limit, instances=instances, entities=entities)
    report(result, format, say_outline)
    for notice in result.notices:
        warn(f"note: {notice}")


COMMANDS = [show, tree]
