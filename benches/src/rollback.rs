//! One peer's frame: take back twelve frames, simulate them again, then simulate and hash one more.

use std::time::Instant;

use gemlock_core::{Choice, Input, MAX_SEATS, Seat};
use gemlock_gemtd::{Command, Priority, board, boards};

use crate::median;
use crate::stock::Stock;
use crate::workload::Workload;

const DEPTH: u32 = 12;
const FRAMES: usize = 240;
const IDLE: [Input; MAX_SEATS] = [Input::IDLE; MAX_SEATS];

/// Whose commands arrive twelve frames late, on every frame.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Late {
    Nobody,
    OneSeat,
    SevenSeats,
}

/// The median time of a frame.
pub(crate) struct Times {
    pub(crate) ours_us: f64,
    pub(crate) stock_us: f64,
}

impl Times {
    pub(crate) fn ratio(&self) -> f64 {
        self.stock_us / self.ours_us
    }
}

/// The two take turns frame by frame, so that they share whatever else the machine is doing.
pub(crate) fn time(workload: &Workload, late: Late) -> Times {
    let (mut ours, mut stock) = (workload.timeline(), Stock::new(workload.world()));
    for _ in 0..DEPTH {
        ours.advance(&IDLE);
        stock.advance(&IDLE);
    }
    let (mut ours_us, mut stock_us) = (Vec::new(), Vec::new());
    for number in 0..FRAMES {
        let (frame, mut inputs) = (ours.confirmed().frame, IDLE);
        let local = Seat((workload.busiest.0 + 1) % MAX_SEATS as u8);
        for seat in Seat::all(MAX_SEATS) {
            if late == Late::OneSeat && seat == workload.busiest
                || late == Late::SevenSeats && seat != local
            {
                let at = board(ours.world(), seat).towers[0].cell;
                let priority = Priority::ALL[number % Priority::COUNT];
                inputs[seat.index()] = Input::command(&Command::SetPriority { at, priority });
            }
        }
        ours_us.push(microseconds(|| {
            ours.amend(frame, &inputs);
            ours.advance(&IDLE);
            ours.confirm(&[]);
        }));
        stock_us.push(microseconds(|| {
            if late != Late::Nobody {
                stock.load(frame);
                stock.advance(&inputs);
                (1..DEPTH).for_each(|_| stock.advance(&IDLE));
            }
            stock.advance(&IDLE);
        }));
    }
    assert!(ours.world().image() == stock.world.image(), "the two did not do the same work");
    assert!(boards(ours.world()).all(|(_, board)| !board.creeps.is_empty()), "a board went idle");
    Times { ours_us: median(ours_us), stock_us: median(stock_us) }
}

fn microseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e6
}
