"""Declares this game, so that the registry finds it."""

from rps_widgets.engine.game import Game
from rps_widgets.games.campaign import TITLE
from rps_widgets.games.campaign.board import CampaignBoard
from rps_widgets.games.campaign.manual import MANUAL
from rps_widgets.games.campaign.pages import CampaignPages
from rps_widgets.games.campaign.rules import CampaignRules
from rps_widgets.hands import NAMES

GAME = Game(
    name="campaign",
    title=TITLE,
    rules=CampaignRules(),
    board=CampaignBoard,
    manual=MANUAL,
    solo=CampaignPages(),
    shared_pictures=(*NAMES, "question", "trophy"),
)
