# The Humanoid Soccer League in 2026: its GameController's numbers, and else those of the draft rule book.
# Seconds and metres. docs/rules.md explains each key.
version: 1
name: hsl-2026
players: null  # as many as the division allows

half_seconds: 600
break_seconds: 600
extra_half_seconds: 300
needs_winner: false
overrun_seconds: 10
half_waits_for_penalty_kick: true
mercy_lead: 10
standby_seconds: 0
clock_runs_in_ready: true
clock_runs_when_stopped: true
stop_play: true
timeouts: 1
timeout_seconds: 300
referee_timeout_seconds: 600

set_plays:
  kick_off: {ready: 45, seconds: 10}
  penalty_kick: {ready: 45, seconds: 60}
  kick_in: {seconds: 45}
  goal_kick: {seconds: 45}
  corner_kick: {seconds: 45}
  direct_free_kick: {seconds: 45}
  indirect_free_kick: {seconds: 45}
shoot_out: {shots: 3, sudden_death: 3, seconds: 60}
indirect_goals: by_restart

surcharge_seconds: 10
surcharge_on_every_removal: true
timer_starts_when_placed: true
penalties:
  fallen_robot: {seconds: 45}
  inactive_robot: {seconds: 45}
  illegal_position: {seconds: 45}
  motion_in_set: {seconds: 15, in_place: true}
  motion_in_stop: {seconds: 45, counts: true}
  leaving_field: {seconds: 45, counts: true}
  pushing: {seconds: 45, counts: true}
  ball_holding: {seconds: 45, counts: true}
  arms_or_hands: {seconds: 45, counts: true}
  player_stance: {seconds: 45}
  local_game_stuck: {seconds: 45}
  pick_up: {seconds: 45}
  yellow_card: {seconds: 45, counts: true}
  red_card: {seconds: 0}

limits:
  fallen_seconds: 24  # attempts to get up cannot be seen: 20 s to begin, and one of 4 s
  diving_seconds: 3
  inactive_seconds: 10
  holding_seconds: 5
  keeper_holding_seconds: 10
  net_seconds: 5
  local_stuck_seconds: 10
  local_stuck_distance: 0.5
  global_stuck_seconds: 30
  global_stuck_distance: 1
  clearing_seconds: 10
  free_kick_distance: null  # the centre circle's radius
  foul_distance: null
  goal_kick_clears_area: true
  penalty_kick_behind_mark: true
  goal_area_robots: 3
  goal_area_seconds: 5
  ball_moved_distance: 0.1
  motion_distance: 0.1

messages: 12000
messages_per_added_minute: 600
messages_for_extra_time: 6000
message_bytes: 512
playing_delay_seconds: 10
goal_delay_seconds: 0
ready_delay_seconds: 0
hides_kicking_team: false
goal_whistle: false
penalty_kick_names_offender: false

proposal_seconds: 10
settled_seconds: 3
placing_seconds: 20
placing_distance: 0.25
calls:
  inactive_robot: propose
  pushing: propose
  ball_holding: propose

words:
  fallen_robot: Incapable robot
  inactive_robot: Incapable robot
  motion_in_set: Forbidden motion in set
  leaving_field: Leaving the field
  local_game_stuck: Game stuck
  global_game_stuck: Global game stuck. Drop ball
