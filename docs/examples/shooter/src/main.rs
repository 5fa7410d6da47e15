//! Shooter: up to eight players with twin sticks in one arena, alone or in two teams.
//! `docs/your-own-game.md` walks through it, and `docs/netcode.md` measures the netcode with it.

mod shooter;
mod view;

fn main() -> std::process::ExitCode {
    gemlock_kit::run::<view::ShooterView>()
}
