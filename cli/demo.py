"""wordbind demo"""

import click

from wordbind.cli.options import RunOptions, configured, run_options
from wordbind.cli.terminal import say


@click.command()
@click.argument("pipeline", default="tutor")
@click.option("--sentences", is_flag=True, help="The tutor says each word only inside whole sentences.")
@run_options
def demo(pipeline: str, sentences: bool, options: RunOptions) -> None:
    """Learn four words and four gestures from a bundled, synthetic session."""
    from wordbind.cli.recalls import Recalls
    from wordbind.cli.running import run_and_report
    from wordbind.recordings import DEMO, SENTENCES
    from wordbind.sources import Recording

    say("A synthetic session: a computer voice says greet, sweep, drink and attention while a simulated arm is guided.")
    if sentences:
        say('The words come only inside sentences, such as "watch me sweep once more".')
    recalls = Recalls()
    run_and_report(
        configured(pipeline, options.settings, options.modalities, options.encoder),
        Recording(SENTENCES if sentences else DEMO),
        options,
        True,
        None,
        recalls,
    )
    if recalls.lines and not options.as_json:
        click.echo("\nThen each came alone. The names are from the demo's labels, which the learner never sees.")
        click.echo("\n".join(recalls.lines))
