"""The yardstick: the classic game's shape with stock widgets, and nothing else."""

import random

from ipyevents import Event
from IPython.display import display
from ipywidgets import Button, HBox, Image, Label, VBox
from traitlets import HasTraits, Int, link

HANDS = ["rock", "paper", "scissors"]
VERDICTS = ["It's a Tie!", "Player Wins!", "Computer Wins!"]


class Player(HasTraits):
    score = Int(0, min=0)


def word(text):
    view = 'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100"'
    paper = '<rect width="100" height="100" fill="white"/>'
    return (
        f'<svg {view}>{paper}<text x="50" y="55" text-anchor="middle">{text}</text></svg>'.encode()
    )


def framed(text, colour):
    image = Image(value=word(text), format="svg+xml", width=100, height=100)
    return HBox([image], layout={"border": f"4px solid {colour}"})


def play(hand):
    answer = random.randrange(3)
    for other, frame in enumerate(frames):
        frame.layout.border = f"4px solid {'red' if other == hand else 'green'}"
    reply.children[0].value = word(HANDS[answer])
    result.value = VERDICTS[(hand - answer) % 3]
    if hand != answer:
        players[(hand - answer) % 3 - 1].score += 1


players, scores, result = [Player(), Player()], [Label(), Label()], Label()
frames, reply = (
    [framed(name, "green").add_class("rps-move") for name in HANDS],
    framed("?", "black"),
)
for player, score in zip(players, scores, strict=True):
    link((player, "score"), (score, "value"), transform=(str, int))
for number, frame in enumerate(frames):
    clicks = Event(source=frame.children[0], watched_events=["click"])
    clicks.on_dom_event(lambda _event, hand=number: play(hand))

rows = [
    Label("Play Rock, Paper, Scissors!"),
    Label("Choose your method of destruction:"),
    HBox(frames),
    HBox([Label("Computer chooses:"), reply]),
    result,
    HBox([Label("Your Score:"), scores[0], Label("Computer Score:"), scores[1]]),
    HBox([Button(description="Reset"), Button(description="Exit")]),
]
display(VBox(rows))
