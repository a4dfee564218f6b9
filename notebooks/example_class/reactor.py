"""Written for Kaggle, and run unchanged."""


def agent(observation, configuration):
    if observation.step == 0:
        return 0
    return (observation.lastOpponentAction + 1) % configuration.signs
