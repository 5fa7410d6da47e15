//! Scores, wins and places.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gemlock_core::{Frame, Game, Seat, Standing, Team};

use crate::ruleset::Rules;
use crate::state::{Board, Part, Phase, Player};
use crate::{GemTd, Mode};

impl Board {
    /// The score if the match ended now.
    pub fn score(&self, rules: &Rules) -> u64 {
        let for_lives = u64::from(self.player.lives) * u64::from(rules.score.per_life.get());
        self.totals.score.saturating_add(for_lives)
    }
}

/// What became of a board in the last round that it reached, worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Finish {
    /// Revision 1 records no frame, so its surrenders are all equal.
    Surrendered(Frame),
    Fell,
    Survived,
}

impl Finish {
    fn of(board: &Board, boards: &[&Board]) -> Self {
        let Player { round, surrendered, fell_at, .. } = board.player;
        let fell_earlier =
            |other: &&&Board| other.phase() == Phase::Fallen && other.player.fell_at < fell_at;
        // The last player standing can still surrender until the other boards' falls are received.
        // That counts as a fall, or as survival if the wave was cleared.
        let was_last = boards.iter().filter(fell_earlier).count() + 1 == boards.len();
        if board.phase() != Phase::Fallen {
            Self::Survived
        } else if !surrendered.get() {
            Self::Fell
        } else if !was_last {
            Self::Surrendered(fell_at)
        } else if board.totals.waves < u16::from(round) {
            Self::Fell
        } else {
            Self::Survived
        }
    }
}

pub(crate) fn rank(game: &GemTd, parts: &[Part]) -> Vec<Standing> {
    let boards = parts.iter().filter_map(|part| match part {
        Part::Board(board) => Some(board),
        Part::Arena(_) => None,
    });
    let boards: Vec<&Board> = boards.collect();
    if game.mode() == Mode::Teams {
        return rank_teams(game, &boards, game.is_over(&parts[0]));
    }
    let score = |board: &Board| board.score(game.rules());
    let sort_key = |board: &Board| {
        (board.player.round, board.player.lives, Finish::of(board, &boards), score(board))
    };
    let is_over = game.is_over(&parts[0]);
    let anyone_stands = boards.iter().any(|board| board.phase() != Phase::Fallen);
    let team_score = boards.iter().map(|board| score(board)).fold(0, u64::saturating_add);

    let standing = |(seat, board): (Seat, &&Board)| {
        let mut figures = figures(board);
        let ahead = boards.iter().filter(|other| sort_key(other) > sort_key(board)).count() as u8;
        let (rank, won, score) = match game.mode() {
            Mode::Versus | Mode::Teams => (ahead + 1, ahead == 0, score(board)),
            Mode::Solo => (1, anyone_stands, team_score),
            Mode::Party => {
                figures.insert("own_score".into(), score(board).try_into().unwrap_or(i64::MAX));
                (1, anyone_stands, team_score)
            }
        };
        Standing { seat, rank, won: won && is_over, score, figures }
    };
    let mut standings: Vec<_> = Seat::all(boards.len()).zip(&boards).map(standing).collect();
    standings.sort_by_key(|standing| Reverse(sort_key(boards[standing.seat.index()])));
    standings
}

/// Teams rank by how they finished, then by their lives, then by their summed score.
fn rank_teams(game: &GemTd, boards: &[&Board], is_over: bool) -> Vec<Standing> {
    let members = |team| game.lineup().members(team).map(|seat| boards[seat.index()]);
    // An ally's leaks reach a board a second late, so the least lives are the newest.
    let lives = |team| members(team).map(|board| board.player.lives).min().unwrap_or(0);
    let fell_at = |team| {
        let fallen = members(team).filter(|board| board.phase() == Phase::Fallen);
        fallen.map(|board| board.player.fell_at).min()
    };
    let finish = |team: Team| {
        let Some(frame) = fell_at(team) else { return Finish::Survived };
        let was_last = fell_at(Team(1 - team.0)).is_some_and(|rivals| rivals < frame);
        if !members(team).all(|board| board.player.surrendered.get()) {
            Finish::Fell
        } else if !was_last {
            Finish::Surrendered(frame)
        } else if members(team).any(|board| board.totals.waves < u16::from(board.player.round)) {
            Finish::Fell
        } else {
            Finish::Survived
        }
    };
    let result = |team| {
        let for_lives = u64::from(lives(team)) * u64::from(game.rules().score.per_life.get());
        let score =
            members(team).map(|board| board.totals.score).fold(for_lives, u64::saturating_add);
        ((finish(team), lives(team), score), score)
    };
    let scores = boards.iter().map(|board| board.totals.score);
    let mut standings = Standing::by_team_merit(game.lineup(), result, scores);
    for standing in &mut standings {
        standing.won = standing.rank == 1 && is_over;
        standing.figures.extend(figures(boards[standing.seat.index()]));
    }
    standings
}

fn figures(board: &Board) -> BTreeMap<String, i64> {
    let figures = [
        ("wave", board.player.round.into()),
        ("lives", board.player.lives.into()),
        ("kills", board.totals.kills.into()),
        ("gold", board.totals.gold.0.into()),
    ];
    figures.map(|(name, value)| (name.to_owned(), value)).into()
}
