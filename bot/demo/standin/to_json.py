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


def member(who: User, standing: Member) -> Json:
    wire: Json = {"status": standing.status, "user": user(who)}
    match standing.status:
        case "creator":
            wire["is_anonymous"] = standing.anonymous
        case "administrator":
            wire |= _ADMIN_RIGHTS | {"can_delete_messages": standing.can_delete}
            wire["is_anonymous"] = standing.anonymous
        case "restricted":
            wire |= _MUTED
        case "kicked":
            wire["until_date"] = 0
    return wire


def message(said: Message, *, nested: bool = False) -> Json:
    wire: Json = {
        "message_id": said.id,
        "from": user(said.sender),
        "chat": chat(said.chat),
        "date": said.date,
        **said.service,
        **said.attachment,
    }
    if said.text:
        wire["caption" if said.attachment else "text"] = said.text
    if said.entities:
        wire["caption_entities" if said.attachment else "entities"] = said.entities
    if said.keyboard:
        wire["reply_markup"] = {"inline_keyboard": said.keyboard}
    if said.edit_date is not None:
        wire["edit_date"] = said.edit_date
    if said.sender_chat:
        wire["sender_chat"] = chat(said.sender_chat)
    if said.automatic_forward:
        wire["is_automatic_forward"] = True
    replied = said.reply_to
    if said.topic:
        wire |= {"message_thread_id": said.topic, "is_topic_message": True}
        if not replied and said.id != said.topic:
            replied = said.chat.find(said.topic)
    elif replied and said.chat.type == "supergroup" and not said.chat.forum:
        wire["message_thread_id"] = _start_of_chain(replied).id
    if replied and not replied.deleted and not nested:
        wire["reply_to_message"] = message(replied, nested=True)
    return wire


def tapped_message(said: Message) -> Json:
    if said.deleted:
        return {"chat": chat(said.chat), "message_id": said.id, "date": 0}
    return message(said)


def _start_of_chain(said: Message) -> Message:
    while said.reply_to:
        said = said.reply_to
    return said
