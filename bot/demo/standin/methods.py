"""The table of Bot API methods, with those that set the bot up and look things up."""

import re
from collections.abc import Callable
from inspect import isfunction

from pydantic.alias_generators import to_camel

from bot.demo.standin import checks, messaging
from bot.demo.standin.errors import bad_request, conflict
from bot.demo.standin.model import STRANGER, Chat, Json, Member, optional
from bot.demo.standin.state import State
from bot.demo.standin.updates import Webhook, check_address

MAX_DOWNLOAD = 20 * 2**20
_GIFTS = ("unlimited_gifts", "limited_gifts", "unique_gifts")
_NO_GIFTS = dict.fromkeys((*_GIFTS, "premium_subscription", "gifts_from_channels"), False)


def get_me(state: State, params: Json) -> Json:
    abilities = {"can_join_groups": True, "can_read_all_group_messages": not state.privacy_mode}
    return state.bot.json() | abilities


async def get_updates(state: State, params: Json) -> list[Json]:
    if state.webhook:
        raise conflict(
            "can't use getUpdates method while webhook is active; "
            "use deleteWebhook to delete the webhook first"
        )
    state.updates.allowed = params.get("allowed_updates", state.updates.allowed)
    offset, limit = params.get("offset", 0), params.get("limit", 100)
    return await state.updates.poll(offset, limit, params.get("timeout", 0))


async def set_webhook(state: State, params: Json) -> bool:
    url, secret = params.get("url"), params.get("secret_token", "")
    if not url:
        return await delete_webhook(state, params)
    check_address(url)
    if not re.fullmatch(r"[A-Za-z0-9_-]{0,256}", secret):
        raise bad_request("secret token contains unallowed characters")
    await delete_webhook(state, params)
    while state.webhook:  # Replicas may set it at the same moment.
        await delete_webhook(state, {})
    state.updates.allowed = params.get("allowed_updates", state.updates.allowed)
    state.updates.release_poller(superseded=True)
    connections = params.get("max_connections", 40)
    state.webhook = Webhook(state.updates, state.clock, url, secret, connections)
    return True


async def delete_webhook(state: State, params: Json) -> bool:
    webhook, state.webhook = state.webhook, None
    if webhook:
        await webhook.close()
    if params.get("drop_pending_updates"):
        state.updates.waiting().clear()
    return True


def get_webhook_info(state: State, params: Json) -> Json:
    info = {"url": "", "has_custom_certificate": False}
    info["pending_update_count"] = state.pending_updates
    if webhook := state.webhook:
        info |= {"url": webhook.url, "max_connections": webhook.connections}
        info |= optional(last_error_message=webhook.last_error)
    return info | optional(allowed_updates=state.updates.allowed)


def _language(params: Json) -> str:
    if not re.fullmatch(r"([a-z]{2})?", code := str(params.get("language_code", ""))):
        raise bad_request("invalid language code specified")
    return code


def set_my_commands(state: State, params: Json) -> bool:
    commands = params.get("commands", [])
    if len(commands) > 100:
        raise bad_request("BOT_COMMANDS_TOO_MUCH")
    for command in commands:
        if not re.fullmatch(r"[a-z0-9_]{1,32}", command.get("command", "")):
            raise bad_request("BOT_COMMAND_INVALID")
        if not 0 < len(command.get("description", "")) <= 256:
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
    state.menus[_language(params)][params.get("scope", {}).get("type", "default")] = commands
    return True


def get_my_description(state: State, params: Json) -> Json:
    return {"description": state.description.get(_language(params), "")}


def get_my_short_description(state: State, params: Json) -> Json:
    return {"short_description": state.short_description.get(_language(params), "")}


def set_my_description(state: State, params: Json) -> bool:
    if len(description := params.get("description", "")) > 512:
        raise bad_request("BOT_DESC_INVALID")
    state.description[_language(params)] = description
    return True


def set_my_short_description(state: State, params: Json) -> bool:
    if len(description := params.get("short_description", "")) > 120:
        raise bad_request("BOT_SHARETEXT_INVALID")
    state.short_description[_language(params)] = description
    return True


def get_chat(state: State, params: Json) -> Json:
    chat = checks.visible_chat(state, params)
    info = {"accent_color_id": 0, "max_reaction_count": 11, "accepted_gift_types": _NO_GIFTS}
    must_join = chat.type == "supergroup" and (chat.join_to_send or not chat.channel)
    linked = chat.channel or chat.discussion
    info |= optional(linked_chat_id=linked and linked.id)
    return chat.json() | info | optional(join_to_send_messages=must_join)


def get_chat_member(state: State, params: Json) -> Json:
    chat = checks.visible_chat(state, params)
    user = state.users.get(params.get("user_id", 0))
    if not user:
        raise bad_request("user not found")
    known = user is state.bot or user.id in chat.seen_users or chat.member(user).admin
    if not known and not chat.member(state.bot).admin:
        raise bad_request("member not found")
    return _as_seen(state, chat, chat.member(user)).json(user)


def _as_seen(state: State, chat: Chat, member: Member) -> Member:
    """Anonymous admins are hidden from a bot that is no admin."""
    return STRANGER if member.anonymous and not chat.member(state.bot).admin else member


def get_chat_administrators(state: State, params: Json) -> list[Json]:
    chat = checks.visible_chat(state, params)
    if chat.type == "private":
        raise bad_request("there are no administrators in the private chat")
    return [
        member.json(state.users[key])
        for key, member in chat.members.items()
        if _as_seen(state, chat, member).admin
    ]


def get_file(state: State, params: Json) -> Json:
    file_id = params.get("file_id", "")
    if not (file := state.files.get(file_id)):
        raise bad_request("invalid file_id")
    if len(file.data) > MAX_DOWNLOAD:
        raise bad_request("file is too big")
    names = {"file_id": file_id, "file_unique_id": file_id, "file_path": f"documents/{file_id}"}
    return {**names, "file_size": len(file.data)}


# Every public function here and in `messaging` is a method: `get_me` serves getMe.
METHODS: dict[str, Callable[[State, Json], object]] = {
    to_camel(name): function
    for name, function in (vars(messaging) | globals()).items()
    if isfunction(function) and function.__module__ in (__name__, messaging.__name__)
    if not name.startswith("_")
}
