# The Standard Platform League's rule book of 2025. Seconds and metres. docs/rules.md explains each key.
version: 1
name: spl-2025
players: 7

half_seconds: 600
break_seconds: 600
extra_half_seconds: 0
needs_winner: false
overrun_seconds: 10
half_waits_for_penalty_kick: false
mercy_lead: 10
standby_seconds: 10
clock_runs_in_ready: true
clock_runs_when_stopped: true
stop_play: false
timeouts: 1
timeout_seconds: 300
referee_timeout_seconds: 600

set_plays:
  kick_off: {ready: 45, seconds: 10}
  penalty_kick: {ready: 30, seconds: 30}
  kick_in: {seconds: 30}
  goal_kick: {seconds: 30}
  corner_kick: {seconds: 30}
  direct_free_kick: {seconds: 30}
  indirect_free_kick: {seconds: 30}
shoot_out: {shots: 3, sudden_death: 3, seconds: 30}
indirect_goals: two_players

surcharge_seconds: 10
surcharge_on_every_removal: false
timer_starts_when_placed: false
penalties:
  fallen_robot: {seconds: 45}
  inactive_robot: {seconds: 45}
  illegal_position: {seconds: 45, counts: true}
  illegal_position_in_set: {seconds: 15}
  motion_in_set: {seconds: 15, in_place: true}
  motion_in_standby: {seconds: 45, in_place: true}
  leaving_field: {seconds: 45, counts: true}
  pushing: {seconds: 45, counts: true}
  ball_holding: {seconds: 45, counts: true}
  arms_or_hands: {seconds: 45, counts: true}
  player_stance: {seconds: 45, counts: true}
  local_game_stuck: {seconds: 45}
  pick_up: {seconds: 45}
  red_card: {seconds: 0}

limits:
  fallen_seconds: 13  # attempts to get up cannot be seen: 5 s to begin, and two of 4 s
  diving_seconds: 3
  inactive_seconds: 10
  holding_seconds: 3
  keeper_holding_seconds: 10
  net_seconds: 5
  local_stuck_seconds: 30
  local_stuck_distance: 0.5
  global_stuck_seconds: 30
  global_stuck_distance: 1
  clearing_seconds: 10
  free_kick_distance: 0.75
  foul_distance: 0.5
  goal_kick_clears_area: false
  penalty_kick_behind_mark: false
  goal_area_robots: 3
  goal_area_seconds: 5
  ball_moved_distance: 0.1
  motion_distance: 0.1

messages: 1200
messages_per_added_minute: 60
messages_for_extra_time: 0
message_bytes: 128
playing_delay_seconds: 15
goal_delay_seconds: 15
ready_delay_seconds: 45
hides_kicking_team: true
goal_whistle: true
penalty_kick_names_offender: true

proposal_seconds: 10
settled_seconds: 3
placing_seconds: 20
placing_distance: 0.25
calls:
  inactive_robot: propose
  local_game_stuck: propose
  pushing: propose
  ball_holding: propose

words:
  motion_in_set: Forbidden motion in set
  motion_in_standby: Forbidden motion in standby
  leaving_field: Leaving the field
