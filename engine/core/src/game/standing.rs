//! How a match ended, and who placed where.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Lineup, Seat, Team};

/// One player's result.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    /// The player's seat.
    pub seat: Seat,
    /// The place, from 1. Players who tie share one.
    pub rank: u8,
    /// Whether the game counts it as a win.
    pub won: bool,
    /// The game's score.
    pub score: u64,
    /// Game-specific statistics, such as `wave` and `lives`.
    pub figures: BTreeMap<String, i64>,
}

impl Standing {
    /// Ranks players by their scores, which are given by seat. The best have won, unless all are
    /// level.
    pub fn by_score(scores: impl IntoIterator<Item = u64>) -> Vec<Self> {
        Self::by_merit(scores.into_iter().map(|score| (score, score)))
    }

    /// Like [`by_score`](Self::by_score), for players who rank by something else than the score that
    /// is shown. Each seat gives its merit, of which more is better, and its score.
    pub fn by_merit<M: Ord>(players: impl IntoIterator<Item = (M, u64)>) -> Vec<Self> {
        let (merits, scores): (Vec<_>, Vec<_>) = players.into_iter().unzip();
        let rank =
            |(seat, score): (Seat, u64)| Self::among(&merits, &merits[seat.index()], seat, score);
        Self::sorted(Seat::all(scores.len()).zip(scores).map(rank).collect(), |_| None)
    }

    /// The figure in which [`by_team`](Self::by_team) gives each player their team's score.
    pub const TEAM_SCORE: &'static str = "team_score";

    /// Ranks the teams of a lineup by their scores. The players of a team share its rank and its win,
    /// and each keeps their own score. A lineup without teams is ranked [by score](Self::by_score).
    pub fn by_team(
        lineup: &Lineup,
        team_score: impl Fn(Team) -> u64,
        scores: impl IntoIterator<Item = u64>,
    ) -> Vec<Self> {
        Self::by_team_merit(lineup, |team| (team_score(team), team_score(team)), scores)
    }

    /// Like [`by_team`](Self::by_team), for teams that rank by something else than the score that is
    /// shown. Each team gives its merit, of which more is better, and its score.
    pub fn by_team_merit<M: Ord>(
        lineup: &Lineup,
        result_of: impl Fn(Team) -> (M, u64),
        scores: impl IntoIterator<Item = u64>,
    ) -> Vec<Self> {
        if lineup.teams().is_empty() {
            return Self::by_score(scores);
        }
        let merits: Vec<_> = lineup.manned_teams().map(|team| result_of(team).0).collect();
        let rank = |(seat, score): (Seat, u64)| {
            let (merit, team_score) = result_of(lineup.team_of(seat)?);
            let figures =
                [(Self::TEAM_SCORE.into(), team_score.try_into().unwrap_or(i64::MAX))].into();
            Some(Self { figures, ..Self::among(&merits, &merit, seat, score) })
        };
        let standings = Seat::all(lineup.entrants().len()).zip(scores).filter_map(rank);
        Self::sorted(standings.collect(), |seat| lineup.team_of(seat))
    }

    fn among<M: Ord>(merits: &[M], own: &M, seat: Seat, score: u64) -> Self {
        let ahead = merits.iter().filter(|other| *other > own).count();
        let won = ahead == 0 && (merits.len() == 1 || merits.iter().any(|other| other < own));
        Self { seat, rank: ahead as u8 + 1, won, score, figures: BTreeMap::new() }
    }

    fn sorted(mut standings: Vec<Self>, team_of: impl Fn(Seat) -> Option<Team>) -> Vec<Self> {
        standings.sort_by_key(|it| (it.rank, team_of(it.seat), std::cmp::Reverse(it.score)));
        standings
    }
}

/// How a match ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The game was played to its end.
    Finished,
    /// The match was stopped on purpose, before the game's end.
    Stopped,
    /// The game's step panicked. There are no standings.
    Crashed,
}

/// The result of a match.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// How the match ended.
    pub ending: Ending,
    /// Every player's result, best first.
    pub standings: Vec<Standing>,
}
