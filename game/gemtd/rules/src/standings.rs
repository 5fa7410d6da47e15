//! Scores, wins and places.

use std::cmp::Reverse;

use gemlock_core::{Frame, Game, Seat, Standing};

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
    let score = |board: &Board| board.score(game.rules());
    let sort_key = |board: &Board| {
        (board.player.round, board.player.lives, Finish::of(board, &boards), score(board))
    };
    let is_over = game.is_over(&parts[0]);
    let anyone_stands = boards.iter().any(|board| board.phase() != Phase::Fallen);
    let team_score = boards.iter().map(|board| score(board)).fold(0, u64::saturating_add);

    let standing = |(seat, board): (Seat, &&Board)| {
        let mut figures = vec![
            ("wave", board.player.round.into()),
            ("lives", board.player.lives.into()),
            ("kills", board.totals.kills.into()),
            ("gold", board.totals.gold.0.into()),
        ];
        let ahead = boards.iter().filter(|other| sort_key(other) > sort_key(board)).count() as u8;
        let (rank, won, score) = match game.mode() {
            Mode::Versus => (ahead + 1, ahead == 0, score(board)),
            Mode::Solo => (1, anyone_stands, team_score),
            Mode::Party => {
                figures.push(("own_score", score(board).try_into().unwrap_or(i64::MAX)));
                (1, anyone_stands, team_score)
            }
        };
        let figures = figures.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Standing { seat, rank, won: won && is_over, score, figures }
    };
    let mut standings: Vec<_> = Seat::all(boards.len()).zip(&boards).map(standing).collect();
    standings.sort_by_key(|standing| Reverse(sort_key(boards[standing.seat.index()])));
    standings
}
