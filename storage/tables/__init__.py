"""Every table. Importing this package completes `SQLModel.metadata`."""

from storage.tables.drops import Drop, FeedReading, Queued, QueueStatus, Upload
from storage.tables.game import (
    Clarification,
    Clue,
    EventOrder,
    Exclusion,
    Forecast,
    MetInPractice,
    Question,
    Reminder,
    Season,
    State,
    StepOut,
)
from storage.tables.groups import (
    Asking,
    ChatKind,
    ChatRef,
    Group,
    LogLine,
    Member,
    Player,
    Status,
    Team,
    TeamMove,
    private_chat,
)
from storage.tables.messaging import (
    CommandMessage,
    Conversation,
    Deadline,
    Inbox,
    Keyboard,
    Mention,
    Offer,
    Outbox,
    Posted,
)
from storage.tables.practice import (
    Assignment,
    DraftForecast,
    Feedback,
    FixedQuestion,
    Flag,
    FlagReason,
    MessageLink,
    PracticeItem,
    PracticeSet,
    Puzzle,
    PuzzleReminder,
    TargetKey,
    TargetKind,
)
from storage.tables.quiz import Quiz, QuizPlayer
from storage.tables.scores import POINT, QuestionScore, Standing, TeamScore
