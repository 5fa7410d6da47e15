//! Sumo on macroquad, with only Gemlock's runtime: no wgpu, winit or egui.
//!
//! With no arguments, it plays against a bot. `host` opens a lobby on the LAN and prints its invite,
//! and `join INVITE` joins one. `SUMO_BIND` may name the address to listen on. The other Sumo can join
//! these matches too, and plays their replays.

#[path = "../../sumo/src/rules.rs"]
mod rules;

use gemlock_kit::own_loop::{self, MatchOptions, Motion, News, PeerOptions, Relay, Runner};
use gemlock_kit::{BotLevel, Seat, Stick};
use macroquad::prelude::*;

use crate::rules::{Command, Event, Sumo};

type Failure = Box<dyn std::error::Error>;

fn start() -> Result<Runner<Sumo>, Failure> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let bind = std::env::var("SUMO_BIND").ok().map(|address| address.parse()).transpose()?;
    let (options, peer) = (MatchOptions::default(), PeerOptions { bind, ..Default::default() });
    Ok(match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => own_loop::local(&options, BotLevel::Normal)?,
        ["host"] => own_loop::host(&options, Relay::LAN, peer)?,
        ["join", invite] => own_loop::join(invite, peer)?,
        _ => return Err("usage: sumo-macroquad [host | join INVITE]".into()),
    })
}

fn draw(motion: Motion<'_, Sumo>, own: Option<Seat>, flash: f32) {
    let radius = motion.world.game().rules.ring.fx().to_f32();
    let middle = vec2(screen_width(), screen_height()) / 2.0;
    let scale = middle.min_element() / (radius + 1.0);
    draw_poly(
        middle.x,
        middle.y,
        96,
        radius * scale,
        0.0,
        Color::new(0.23 + flash, 0.2, 0.15, 1.0),
    );
    for (seat, color) in Seat::all(2).zip([RED, SKYBLUE]) {
        let wrestler = |world: &gemlock_kit::World<Sumo>| world.state().wrestlers[seat.index()];
        let Some(at) = motion.smooth(1.5, |world| Some(wrestler(world).at)) else { continue };
        let at = middle + Vec2::from(at) * scale;
        draw_poly(at.x, at.y, 48, 0.5 * scale, 0.0, color);
        let score = format!(
            "{} {}",
            wrestler(motion.world).wins,
            if own == Some(seat) { "(you)" } else { "" }
        );
        draw_text(&score, 20.0, 40.0 + 30.0 * f32::from(seat.0), 32.0, color);
    }
}

async fn play() -> Result<(), Failure> {
    let mut runner = start()?;
    let (mut caption, mut flash) = ("Steer with WASD, dash with Space".to_owned(), 0.0);
    // Leaving the loop drops the runner, which completes the replay.
    prevent_quit();
    while !is_quit_requested() && !is_key_pressed(KeyCode::Escape) {
        for news in runner.update(get_frame_time())? {
            match news {
                News::Invite(invite) => {
                    println!("{invite}");
                    caption = "Waiting for a rival. The invite is in the terminal".into();
                }
                News::Message(text) => caption = text,
                News::Event(Event::Bump) => flash = 0.15,
                News::Ended { outcome, replay } => {
                    caption = format!("Seat {} wins. Escape quits", outcome.standings[0].seat);
                    println!("{caption}\nReplay: {}", replay.unwrap_or_default().display());
                }
                _ => {}
            }
        }
        let axis = |less, more| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        runner
            .hold(Stick::from_f32([axis(KeyCode::A, KeyCode::D), axis(KeyCode::W, KeyCode::S)]))?;
        if is_key_pressed(KeyCode::Space) {
            runner.submit(&Command::Dash)?;
        }

        clear_background(BLACK);
        flash = f32::max(flash - get_frame_time(), 0.0);
        if let Some(motion) = runner.motion() {
            draw(motion, runner.seat(), flash);
        }
        draw_text(&caption, 20.0, screen_height() - 20.0, 24.0, WHITE);
        next_frame().await;
    }
    Ok(())
}

#[macroquad::main("Sumo - macroquad")]
async fn main() {
    if let Err(error) = play().await {
        eprintln!("error: {error}");
        std::process::exit(2);
    }
}
