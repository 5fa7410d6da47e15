//! Help, usage errors and closed pipes, for every command.

use crate::program::{Program, RunOutput};

/// Checks a command's help, then that of each command under it. Returns how many there were.
fn check_help(gemlock: &Program, command: &str) -> usize {
    let help = gemlock.run(&format!("{command} --help")).exits(0).prints("Example");
    let help = help.prints(format!("gemlock{command}").as_str()).out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let listed = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    1 + names.map(|name| check_help(gemlock, &format!("{command} {name}"))).sum::<usize>()
}

#[test]
fn every_help_has_an_example() {
    assert!(check_help(&Program::new(), "") >= 12);
}

#[test]
fn a_wrong_command_is_wrong_usage() {
    let gemlock = Program::new();

    gemlock.run("--version").exits(0).prints("gemlock 0.").prints("replay 2").prints("descent 1");
    gemlock.run("completions bash").exits(0).prints("--spectator-delay");
    gemlock.run("simulat").exits(2).prints_error("simulate");
    gemlock.run("replay verify").exits(2);
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_keeps_its_exit_code() {
    let gemlock = Program::new();
    for (line, code) in [
        ("simulate --mode solo --frames 600 --out a.replay", 0),
        ("replay hashes a.replay", 0),
        ("replay state a.replay", 0),
        ("replay verify a.replay --rules blitz", 1),
        ("rules show", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = RunOutput::from(gemlock.command(line).stdout(writer).output().unwrap());
        assert_eq!(ran.exits(code).err, "");
    }
}
