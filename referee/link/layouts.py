"""The control packets, in the order and with the names of each league's RoboCupGameControlData.h."""

from referee.game.controller.layout import Layout


def _unified(player: Layout, **competition: str) -> Layout:
    """What the SPL's version 18 and the HSL's versions share."""
    team = Layout(
        teamNumber="B",
        fieldPlayerColour="B",
        goalkeeperColour="B",
        goalkeeper="B",
        score="B",
        penaltyShot="B",
        singleShots="H",
        messageBudget="H",
        players=(player, 20),
    )
    return Layout(
        header="4s",
        version="B",
        packetNumber="B",
        playersPerTeam="B",
        **competition,
        gamePhase="B",
        state="B",
        setPlay="B",
        firstHalf="B",
        kickingTeam="B",
        secsRemaining="h",
        secondaryTime="h",
        teams=(team, 2),
    )


HSL_V20 = _unified(
    Layout(penalty="B", secsTillUnpenalised="B", cautions="B"), competitionType="B", stopped="B"
)
HSL_V19 = _unified(
    Layout(penalty="B", secsTillUnpenalised="B", warnings="B", cautions="B"), competitionType="B", stopped="B"
)
SPL_V18 = _unified(Layout(penalty="B", secsTillUnpenalised="B"), competitionPhase="B", competitionType="B")

_HL_PLAYER = Layout(
    penalty="B",
    secsTillUnpenalised="B",
    numberOfWarnings="B",
    yellowCardCount="B",
    redCardCount="B",
    goalKeeper="B",
)
_HL_TEAM = Layout(
    teamNumber="B",
    teamColour="B",
    score="B",
    penaltyShot="B",
    singleShots="H",
    coachSequence="B",
    coachMessage=("B", 253),
    coach=_HL_PLAYER,
    players=(_HL_PLAYER, 11),
)
HL_V12 = Layout(
    header="4s",
    version="H",
    packetNumber="B",
    playersPerTeam="B",
    gameType="B",
    state="B",
    firstHalf="B",
    kickOffTeam="B",
    secondaryState="B",
    secondaryStateInfo=("B", 4),
    dropInTeam="B",
    dropInTime="H",
    secsRemaining="H",  # both times are declared unsigned, and written signed
    secondaryTime="H",
    teams=(_HL_TEAM, 2),
)

MONITOR_REQUEST = Layout(header="4s", version="B").encode({"header": "RGTr", "version": 0})
