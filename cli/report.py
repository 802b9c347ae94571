"""wordbind report"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import click

from wordbind.cli.options import PATH, RunOptions, reserve_model
from wordbind.cli.studying import Study, labels_option, study_options
from wordbind.display.text import counted
from wordbind.errors import WordbindError


@click.command()
@click.argument("pipeline")
@study_options
@labels_option
@click.option("--out", type=PATH, required=True, metavar="PAGE.html", help="The page, which needs no other file.")
@click.option("--save", type=PATH, metavar="MODEL", help="Save what was learned. The page's repairs are for this file.")
@click.option("--figures", type=PATH, metavar="FOLDER", help="Also write each figure here.")
@click.option("--format", "kind", type=click.Choice(["svg", "png", "pdf"]), default="svg", help="Of those figures.")
def report(
    pipeline: str, study: Study, labels: str | None, out: Path, save: Path | None, figures: Path | None, kind: str
) -> None:
    """Make a page on which to see and hear what a pipeline learned, find its mistakes, and mend them."""
    from wordbind import analysis
    from wordbind.files import require_suffix

    require_suffix(out, ".html")
    if save:
        if save.resolve() == out.resolve():
            raise WordbindError(f"--save and --out are both {out}; give the model another name")
        reserve_model(save)
    made = study.run(analysis.report, pipeline, labels)
    RunOptions(save=save).keep(made.result.model)
    if model := save or (study.frozen and study.load):
        made.save(out, model)
    else:
        names = (out.absolute().with_name(f"{out.stem}{f'-{n}' * (n > 1)}.model") for n in count(1))
        model = next(name for name in names if not name.exists())
        made.save(out, model, made_by=[*_as_typed(click.get_current_context()), "--save", str(model)])
    click.echo(f"Wrote {out} ({out.stat().st_size / 1e6:.1f} MB)")
    if figures:
        click.echo(f"Wrote {counted(len(made.save_figures(figures, kind)), 'figure')} to {figures}")


def _as_typed(context: click.Context) -> Iterator[str]:
    """The words of the running command, with paths that hold in any folder."""
    yield from ("wordbind", str(context.info_name))
    for parameter in context.command.params:
        if context.get_parameter_source(str(parameter.name)) is not click.core.ParameterSource.COMMANDLINE:
            continue
        given = context.params[str(parameter.name)]
        for value in given if parameter.multiple else [given]:
            if isinstance(parameter, click.Option):
                yield parameter.opts[0]
            if value is not True:
                is_file = parameter.name == "pipeline" and ".py" in value
                yield str(Path(value).absolute() if is_file or isinstance(parameter.type, click.Path) else value)
