"""The stand-in's objects as the Bot API's JSON."""

from bot.demo.standin.model import Chat, Json, Member, Message, User

_ADMIN_RIGHTS = {
    f"can_{right}": False
    for right in (
        *("be_edited", "manage_video_chats", "restrict_members", "promote_members"),
        *("change_info", "invite_users", "post_stories", "edit_stories", "delete_stories"),
    )
} | {"can_manage_chat": True}
_MUTED = {
    f"can_{right}": False
    for right in (
        *("send_messages", "send_audios", "send_documents", "send_photos", "send_videos"),
        *("send_video_notes", "send_voice_notes", "send_polls", "send_other_messages"),
        *("add_web_page_previews", "react_to_messages", "edit_tag", "change_info"),
        *("invite_users", "pin_messages", "manage_topics"),
    )
} | {"is_member": True, "until_date": 0}


def user(who: User) -> Json:
    wire: Json = {"id": who.id, "is_bot": who.is_bot, "first_name": who.name}
    if who.username:
        wire["username"] = who.username
    if who.language:
        wire["language_code"] = who.language
    return wire


def chat(where: Chat) -> Json:
    name = "first_name" if where.type == "private" else "title"
    wire: Json = {"id": where.id, "type": where.type, name: where.title}
    if where.forum:
        wire["is_forum"] = True
    return wire


def member(who: User, membership: Member) -> Json:
    wire: Json = {"status": membership.status, "user": user(who)}
    match membership.status:
        case "creator":
            wire["is_anonymous"] = membership.anonymous
        case "administrator":
            wire |= _ADMIN_RIGHTS | {"can_delete_messages": membership.can_delete}
            wire["is_anonymous"] = membership.anonymous
        case "restricted":
            wire |= _MUTED
        case "kicked":
            wire["until_date"] = 0
    return wire


def message(sent: Message, *, nested: bool = False) -> Json:
    wire: Json = {
        "message_id": sent.id,
        "from": user(sent.sender),
        "chat": chat(sent.chat),
        "date": sent.date,
        **sent.service,
        **sent.attachment,
    }
    if sent.text:
        wire["caption" if sent.attachment else "text"] = sent.text
    if sent.entities:
        wire["caption_entities" if sent.attachment else "entities"] = sent.entities
    if sent.keyboard:
        wire["reply_markup"] = {"inline_keyboard": sent.keyboard}
    if sent.edit_date is not None:
        wire["edit_date"] = sent.edit_date
    if sent.sender_chat:
        wire["sender_chat"] = chat(sent.sender_chat)
    if sent.automatic_forward:
        wire["is_automatic_forward"] = True
    replied = sent.reply_to
    if sent.topic:
        wire |= {"message_thread_id": sent.topic, "is_topic_message": True}
        if not replied and sent.id != sent.topic:
            replied = sent.chat.find(sent.topic)
    elif replied and sent.chat.type == "supergroup" and not sent.chat.forum:
        wire["message_thread_id"] = _start_of_chain(replied).id
    if replied and not replied.deleted and not nested:
        wire["reply_to_message"] = message(replied, nested=True)
    return wire


def tapped_message(sent: Message) -> Json:
    if sent.deleted:
        return {"chat": chat(sent.chat), "message_id": sent.id, "date": 0}
    return message(sent)


def _start_of_chain(sent: Message) -> Message:
    while sent.reply_to:
        sent = sent.reply_to
    return sent
