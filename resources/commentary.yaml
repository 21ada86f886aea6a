# What the commentator says. {who} is a team's colour, with the robot's number if it is known.
# A saved shot is told as the save, and a goal is left to the referee.
save:
  - "Saved by {who}."
  - "{who} keeps it out."
  - "Good stop, {who}."
  - "The {team} keeper is there."
  - "No way past {who}."
shot on target:
  - "{who} shoots."
  - "A shot from {who}."
  - "{who} goes for goal."
  - "On target from {who}."
shot wide:
  - "{who} shoots, off target."
  - "{who} misses the goal."
  - "Not quite, {team}."
  - "A wayward shot from {who}."
pass completed:
  - "{who} finds a team mate."
  - "Good pass, {who}."
  - "{team} move it on."
  - "That one arrives for {team}."
  - "{team} keep the ball."
  - "Well played, {who}."
pass lost:
  - "{who} gives it away."
  - "{team} lose the ball."
  - "That pass goes astray."
  - "No luck for {who}."
fall:
  - "One of {team} is down."
  - "A fall for {who}."
  - "{team} have one on the floor."
  - "A tumble for {who}."
