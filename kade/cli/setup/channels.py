"""Setting up Slack, ntfy and Discord."""

from contextlib import closing
from functools import partial
from secrets import token_hex

import typer
from qrcode import QRCode

from kade.channels import addresses, setup, wiring
from kade.channels.base import ChannelError, Part
from kade.channels.discord import invite_link
from kade.channels.ntfy import app_link, base_url, is_public
from kade.channels.slack import manifest
from kade.cli import silent_doses
from kade.cli.setup.wizard import Changes, Wizard, ask, ask_secret, choose, say
from kade.domain.outbox import routing
from kade.host import instance
from kade.models.choices import ChannelName, MessageKind
from kade.models.users import OWNER
from kade.settings import Settings

PAIRING_SECONDS = 300
_OWNER_SETTINGS = {ChannelName.SLACK: "slack_user_id", ChannelName.DISCORD: "target_user_id"}


def slack(wizard: Wizard) -> None:
    def question() -> Changes:
        bot = ask_secret("2. Under Install App, install it. Bot token, xoxb-...")
        app = ask_secret("3. Under Basic Information, add an App-Level Token with connections:write. Token, xapp-...")
        if bot.startswith("xapp-") and app.startswith("xoxb-"):
            bot, app = app, bot
        return {"slack_bot_token": bot, "slack_app_token": app}

    say(
        "Talk to Kade in a Slack DM, with buttons and voice memos.\n"
        "Who sees what: Slack stores the conversation, med names included, and the workspace's owners may be able to "
        "export it. Use a free workspace of your own, not your employer's."
    )
    if wizard.wants("Slack", ["slack_bot_token", "slack_app_token", "slack_user_id"]):
        typer.echo(f"1. Create the app with this link:\n{manifest.app_link()}\n")
        wizard.settle(question, partial(_problems, ChannelName.SLACK))
    if wizard.settings.slack_bot_token:
        _pair(wizard, ChannelName.SLACK)
        _slack_advice(wizard)


def _slack_advice(wizard: Wizard) -> None:
    """Print what works less well than it could: an app from an earlier manifest, or hours in which Slack is silent."""
    advice = [found for found in setup.check(wizard.settings, ChannelName.SLACK) if found.ok and found.mend]
    with wizard.runtime() as runtime:
        advice += filter(None, [silent_doses.of_owner(runtime)])
    for found in advice:
        say(found.text)
        typer.echo(found.mend)


def ntfy(wizard: Wizard) -> None:
    def question() -> Changes:
        return {
            "ntfy_base_url": ask("Server", wizard.settings.ntfy_base_url or "https://ntfy.sh"),
            "ntfy_auth_token": ask_secret("Access token, if it needs one", "") or None,
            "ntfy_topic_template": wizard.settings.ntfy_topic_template or _topic(wizard),
        }

    say(
        "Pushes to your phone, through the free ntfy app.\n"
        "Who sees what: the ntfy server sees each push, and so does anyone who learns your secret topic. Pushes "
        "through a public server such as ntfy.sh hold none of your words, unless you say so."
    )
    if wizard.wants("ntfy", ["ntfy_base_url", "ntfy_topic_template", "ntfy_auth_token"]):
        wizard.settle(question, partial(_problems, ChannelName.NTFY))
    if topic := addresses.templated_topic(wizard.settings, OWNER):
        _subscribe(wizard, topic)
        _own_words(wizard)
        _buttons(wizard)


def _subscribe(wizard: Wizard, topic: str) -> None:
    code = QRCode(border=2)
    code.add_data(link := app_link(wizard.settings, topic))
    code.print_ascii(invert=True)
    typer.echo(f"Install the ntfy app. On Android, scan this to subscribe: {link}")
    typer.echo(f"On an iPhone, tap + in the app. The topic is {topic} and the server {base_url(wizard.settings)}")
    while typer.confirm("Subscribed? Send a test push?", default=True) and _push(wizard, topic):
        if typer.confirm("Did it show in the app?", default=True):
            return
        say("Then this phone is not subscribed. A page in the browser is not enough: the topic must be in the app.")
    say("No push has been seen on your phone yet. `kade setup ntfy` tries again.")


def _topic(wizard: Wizard) -> str:
    """Return the owner's present topic, to which a phone may be subscribed already, or else a new one."""
    with wizard.runtime() as runtime, runtime.reading(OWNER) as scope:
        known = routing.address_on(scope, ChannelName.NTFY)
    return known.address if known and known.active else addresses.new_topic()


def _push(wizard: Wizard, topic: str) -> bool:
    try:
        with closing(wiring.build(wizard.settings, ChannelName.NTFY)) as channel:
            channel.send(topic, Part(token_hex(12), MessageKind.REMINDER, "Pushes from Kade reach this phone."))
    except ChannelError as error:
        say(f"The test push did not work. {error.cause}")
        return False
    return True


def _own_words(wizard: Wizard) -> None:
    if is_public(wizard.settings):
        question = "Put your own words and med names in pushes? If not, they say only “You have a reminder”"
        wanted = typer.confirm(question, default=bool(wizard.settings.ntfy_med_names))
        wizard.save({"ntfy_med_names": "true" if wanted else None})


def _buttons(wizard: Wizard) -> None:
    say("Pushes carry buttons if your phone can reach Kade, such as through a VPN or an HTTPS proxy to this machine.")
    if wizard.wants("buttons on pushes", ["kade_public_url"]):
        wizard.settle(lambda: {"kade_public_url": ask("Kade's address, from your phone")}, lambda _: None)


def discord(wizard: Wizard) -> None:
    say(
        "Talk to Kade in a Discord DM, with buttons and voice memos.\n"
        "Who sees what: Discord stores the conversation, med names included. The server's members do not see it."
    )
    if wizard.wants("Discord", ["discord_bot_token", "target_user_id"]):
        typer.echo("1. Create an application at https://discord.com/developers/applications")
        wizard.settle(
            lambda: {"discord_bot_token": ask_secret("2. Under Bot, choose Reset Token. Token")},
            partial(_problems, ChannelName.DISCORD),
        )
    if wizard.settings.discord_bot_token:
        _pair(wizard, ChannelName.DISCORD)


def _problems(channel: ChannelName, settings: Settings) -> str | None:
    """Return what is wrong with a channel's settings. An unknown owner is not counted, since pairing comes next."""
    failed = [found for found in setup.check(settings, channel) if not (found.ok or found.unpaired)]
    return " ".join(f"{found.text} {found.mend}" for found in failed) or None


def _pair(wizard: Wizard, channel: ChannelName) -> None:
    name, title = _OWNER_SETTINGS[channel], channel.title()
    paired = getattr(wizard.settings, name) and not any(one.unpaired for one in setup.check(wizard.settings, channel))
    if paired and choose(f"You are paired on {title}.", ["keep", "pair again"]) == "keep":
        return
    again = " If nothing happens, send it again." if instance.running(wizard.home) else ""
    while True:
        code = setup.new_code()
        try:
            if channel is ChannelName.DISCORD:
                typer.echo(f"Add the bot to a server of yours:\n{invite_link(wizard.settings)}")
            ready = partial(typer.echo, f"Now send Kade this code in a {title} DM: {code}\nWaiting.{again}")
            if owner := setup.pair(wizard.settings, channel, code, PAIRING_SECONDS, on_ready=ready):
                say(f"Paired. On {title}, Kade takes you as its owner.")
                wizard.save({name: owner})
                return
            say("The code did not arrive.")
        except ChannelError as error:
            say(f"That did not work. {error.cause}")
        if not typer.confirm("Try again?", default=True):
            say(f"Run `kade setup {channel}` to pair later.")
            return
