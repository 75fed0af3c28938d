"""What Telegram knows of the bot: its token, privacy mode and webhook."""

from pydantic import BaseModel, ValidationError
from telegram.constants import SUPPORTED_WEBHOOK_PORTS
from telegram.error import InvalidToken, TelegramError
from yarl import URL

from bot.doctor.finding import Finding, Verdict, fail, ok, warn
from bot.retry import BAD_TOKEN
from bot.runtime.subscription import PATH
from bot.settings import TELEGRAM_API_URL, Settings
from bot.telegram.client import Api, check_token
from bot.telegram.models import WebhookInfo
from questions.refusal import Refusal

CHECK_NETWORK = "Check the network, TELEGRAM_API_URL and HTTPS_PROXY."


class Account(BaseModel):
    id: int
    username: str
    can_join_groups: bool = True
    can_read_all_group_messages: bool = False


def _unanswered(subject: str, error: TelegramError | ValidationError) -> Finding:
    reason = error.message if isinstance(error, TelegramError) else "The answer is not Telegram's"
    return fail(subject, f"{reason}. {CHECK_NETWORK}")


async def token(api: Api, settings: Settings) -> tuple[Finding, Account | None]:
    try:
        check_token(settings.token)
        me = Account.model_validate(await api.call("getMe"))
    except Refusal as refusal:
        return fail("token", str(refusal)), None
    except InvalidToken:
        return fail("token", str(BAD_TOKEN)), None
    except (TelegramError, ValidationError) as error:
        return _unanswered("token", error), None
    if not me.can_join_groups:
        text = f"@{me.username} cannot be added to groups. Send /setjoingroups to @BotFather."
        return fail("token", text), me
    return ok("token", f"Telegram knows it as @{me.username}."), me


def privacy_mode(me: Account) -> Finding:
    if not me.can_read_all_group_messages:
        text = "It is on, so the bot gets only the group messages that are meant for it."
        return ok("privacy mode", text)
    text = (
        "It is off, so the bot gets every group message, which it does not need. "
        "Send /setprivacy to @BotFather, and choose Enable."
    )
    return warn("privacy mode", text)


async def webhook(api: Api, settings: Settings) -> Finding:
    try:
        info = WebhookInfo.model_validate(await api.call("getWebhookInfo"))
    except (TelegramError, ValidationError) as error:
        return _unanswered("webhook", error)
    verdict, text = judge_webhook(info, settings)
    return Finding(verdict, "webhook", text)


def judge_webhook(info: WebhookInfo, settings: Settings) -> tuple[Verdict, str]:
    root = settings.public_url
    if info.url and info.url != f"{root}{PATH}":
        # Only the host is shown, since other programs put secrets in the path.
        return Verdict.FAIL, (
            f"Telegram posts updates to an address at {URL(info.url).host} that is not "
            "PUBLIC_URL. Correct PUBLIC_URL, or stop whatever else uses this token and start the "
            "bot, which takes the updates over."
        )
    if not root:
        return Verdict.OK, "None is set, which is right for polling."
    reachable = URL(root).scheme == "https" and URL(root).port in SUPPORTED_WEBHOOK_PORTS
    # A self-hosted Bot API server posts to any address.
    if settings.telegram_api_url == TELEGRAM_API_URL and not reachable:
        return Verdict.FAIL, "Telegram needs a PUBLIC_URL with https, on port 443, 80, 88 or 8443."
    if not info.url:
        return Verdict.WARN, "It is not registered yet. Start the bot, then run this check again."
    # Telegram keeps its last error long after deliveries have resumed.
    if info.pending_update_count and info.last_error_message:
        return Verdict.FAIL, (
            f"Updates are waiting, and Telegram's last error was “{info.last_error_message}”. "
            "Check that the bot is running, and that PUBLIC_URL leads to its PORT."
        )
    return Verdict.OK, "Telegram posts updates to PUBLIC_URL."
