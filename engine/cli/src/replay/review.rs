//! `replay review`: the chances, the turning points and the coach's advice.

use std::fmt::Write;

use gemlock_core::replay::Mismatch;
use gemlock_core::review::{Advice, Chance, Review, Reviewer, TurningPoint};
use gemlock_core::{Game, Seat, Setup};
use gemlock_text::sentence;
use serde_json::{Value as Json, json};

use crate::terminal::{self, Progress, TextTable, escape};
use crate::{Error, PlayInTerminal, ReplayFile, Status, standings};

pub(crate) fn review<G: Game>(file: &ReplayFile, json: bool) -> Result<Status, Error> {
    let reviewer = Reviewer::<G>::new(file.replay().clone());
    let reviewer = reviewer.map_err(|error| Error::in_file(file.path(), error))?;
    let mut reviewer = reviewer.with_budget(file.budget());
    let setup = &file.replay().setup().relabelled::<G>();
    let progress = Progress::items("Reviewing", setup.players.len() as u64);
    for seat in Seat::all(setup.players.len()) {
        while reviewer.is_pending(seat) && reviewer.advance() {}
        progress.step();
    }
    drop(progress);
    if let Some(Mismatch::OverBudget { budget, .. }) = reviewer.mismatch() {
        let problem = format_args!(
            "reviewing it takes more than the budget of {budget} million operations. To go on, give \
             a larger --max-work, or --max-work unlimited"
        );
        return Err(Error::in_file(file.path(), problem));
    }
    match json {
        true => terminal::print_json(&to_json::<G>(reviewer.review(), setup)),
        false => terminal::print(&describe(reviewer.review(), setup)),
    }?;
    Ok(file.warn_of_problems(reviewer.mismatch()))
}

fn to_json<G: Game>(review: &Review, setup: &Setup) -> Json {
    let probability = |chance: &Chance| f64::from(chance.0) / f64::from(Chance::CERTAIN.0);
    let chapter = review.chapter_name;
    let chances = review.chances.iter().map(|it| {
        let seats: Vec<_> = it.seats.iter().map(probability).collect();
        json!({ "frame": it.frame, chapter: it.chapter, "seats": seats })
    });
    let turning_points = review.turning_points.iter().map(|it| {
        json!({
            "frame": it.frame,
            chapter: it.chapter,
            "seat": it.seat,
            "before": probability(&it.before),
            "after": probability(&it.after),
            "text": it.text,
        })
    });
    let advice = review.advice.iter().map(|it| {
        let commands: Vec<_> = it.commands.iter().map(|it| it.unpack::<G::Command>()).collect();
        json!({
            "seat": it.seat,
            "frame": it.frame,
            chapter: it.chapter,
            "text": it.text,
            "commands": commands,
            "lives_lost": it.lives_lost,
            "lives_saved": it.lives_saved,
            "end_frame": it.end,
            "lives": it.lives,
        })
    });
    json!({
        "match_id": setup.match_id_hex(),
        "game": setup.game,
        "mode": setup.mode,
        "tick_rate": setup.tick_rate,
        "seats": standings::seats_to_json(setup),
        "chances": chances.collect::<Vec<_>>(),
        "turning_points": turning_points.collect::<Vec<_>>(),
        "advice": advice.collect::<Vec<_>>(),
    })
}

fn describe(review: &Review, setup: &Setup) -> String {
    let (chapter, rate) = (sentence(review.chapter_name), setup.tick_rate);
    let name = |seat: Seat| escape(&setup.players[seat.index()].name);
    let names = setup.players.iter().map(|player| player.name.clone());
    let mut table = TextTable::new([chapter.clone(), "Time".into()].into_iter().chain(names));
    for chances in &review.chances {
        let moment = [chances.chapter.to_string(), chances.frame.clock(rate)];
        table.row(moment.into_iter().chain(chances.seats.iter().map(Chance::to_string)));
    }
    let mut text = format!("{}\n\nChance of winning\n{table}", standings::heading(setup));

    if !review.turning_points.is_empty() {
        text += "\nTurning points\n";
    }
    for TurningPoint { chapter: number, seat, before, after, text: what, .. } in
        &review.turning_points
    {
        let (who, what) = (name(*seat), escape(what));
        let _ = writeln!(text, "  {chapter} {number}: {who} {what}, from {before} to {after}");
    }
    for pieces in review.advice.chunk_by(|one, other| one.seat == other.seat) {
        let _ = writeln!(text, "\nAdvice for {}", name(pieces[0].seat));
        for advice @ Advice { chapter: number, frame, .. } in pieces {
            let (at, claim, how) = (frame.clock(rate), advice.claim(), escape(&advice.text));
            let _ = writeln!(text, "  {chapter} {number}, from {at}: {claim}\n    {how}");
        }
    }
    if review.advice.is_empty() {
        text += "\nThe coach has found nothing that would have saved a life.\n";
    }
    text
}
