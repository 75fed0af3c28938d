"""What is said to, and of, those who write as a group or a channel."""

NAME = "An anonymous admin"
HOW_TO_CHOOSE = "As you are anonymous, choose by replying to this message with a button's words."
HOW_TO_TAP = "If you are an anonymous admin, reply to my message with the button's words instead."
NO_SUCH_BUTTON = (
    "That is not one of the buttons. Reply to that message with a button's exact words."
)
NEEDS_IDENTITY = (
    "I need to know who you are for that, and you are writing anonymously. "
    "Turn off Remain Anonymous in your admin rights and send it again, "
    "or make me an admin and send it to me in private."
)
CHANNEL = "I can't tell who writes as a channel. Send it as yourself."
