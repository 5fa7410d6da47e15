//! Runs a ggrs session behind an in-memory socket.
//!
//! ggrs predicts and decides when to roll back. Its wire protocol is not safe with more than two
//! peers and reads the real clock, so the adaptor plays the far end of every endpoint: it answers
//! the handshake, acknowledges inputs, drops the rest, and builds each message that ggrs receives.

mod endpoint;
mod mirror;
mod token;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use gemlock_core::{Frame, Input, MAX_SEATS, Seat};
use ggrs::{GgrsRequest, P2PSession, PlayerType, SessionBuilder, SessionState};

use self::endpoint::Endpoint;
use self::mirror::{Body, Message};
use self::token::{KnownInputs, NeverRepeatCommand, Token};

/// ggrs's timeouts must never fire: peers that disconnect on their own clocks part ways.
const NEVER: Duration = Duration::from_secs(365 * 24 * 60 * 60);

struct Config;

impl ggrs::Config for Config {
    type Input = Token;
    type InputPredictor = NeverRepeatCommand;
    /// Snapshots are the timeline's, so ggrs saves only a token.
    type State = ggrs::Frame;
    type Address = Seat;
}

pub(crate) struct Adaptor {
    session: P2PSession<Config>,
    socket: Socket,
    /// ggrs's handles of the seats that are played here. ggrs needs at least one, so a peer without
    /// a seat gets an extra handle.
    locals: Vec<usize>,
    players: usize,
    handles: usize,
    /// The frame that is ggrs's frame 0.
    start: Frame,
    endpoints: Vec<Endpoint>,
    /// For each seat, its inputs from `first_open` on.
    known: Vec<KnownInputs>,
    /// The inputs that ggrs last gave for each frame from `first_open` to its head.
    open: VecDeque<OpenFrame>,
    first_open: Frame,
    scratch: Vec<u8>,
}

struct OpenFrame {
    tokens: [Token; MAX_SEATS],
    inputs: [Input; MAX_SEATS],
}

impl Adaptor {
    /// A seat that `is_in_our_part` acts on the local player's part of the state, so it has its own
    /// endpoint and ggrs gets its inputs as they arrive. The other seats cannot affect that part
    /// within the prediction window. They share one endpoint and so wait for each other, because
    /// most of ggrs's work is per endpoint.
    pub(crate) fn new(
        start: Frame,
        (players, window): (usize, u32),
        is_local: impl Fn(Seat) -> bool,
        is_in_our_part: impl Fn(Seat) -> bool,
    ) -> Self {
        let mut locals: Vec<_> =
            Seat::all(players).filter(|&seat| is_local(seat)).map(Seat::index).collect();
        let handles = players + usize::from(locals.is_empty());
        locals.extend(players..handles);
        let remotes = Seat::all(players).filter(|&seat| !is_local(seat));
        let (near, far): (Vec<_>, Vec<_>) = remotes.partition(|&other| is_in_our_part(other));
        let groups = near.chunks(1).chain([&far[..]]);
        let endpoints: Vec<_> = groups.filter_map(Endpoint::new).collect();
        let socket = Socket::default();
        let mut session = connect(&locals, handles, window, &endpoints, socket.clone())
            .expect("the setup was checked");
        while session.current_state() != SessionState::Running {
            session.poll_remote_clients();
        }
        socket.mailbox().is_synchronized = true;
        Self {
            session,
            socket,
            locals,
            players,
            handles,
            start,
            endpoints,
            known: (0..players).map(|_| KnownInputs::starting_at(start)).collect(),
            open: VecDeque::new(),
            first_open: start,
            scratch: Vec::new(),
        }
    }

    /// The frame that the next local input is for.
    pub(crate) fn head(&self) -> Frame {
        self.start + self.session.current_frame().cast_unsigned()
    }

    /// The first frame that has a predicted input. All inputs before it are known.
    pub(crate) fn certain(&self) -> Frame {
        (self.start + (self.session.confirmed_frame() + 1).cast_unsigned()).min(self.head())
    }

    /// ggrs's latest inputs for a frame before the head that has not been released.
    pub(crate) fn inputs(&self, frame: Frame) -> &[Input] {
        &self.open[(frame - self.first_open) as usize].inputs[..self.players]
    }

    /// Forgets the oldest frame, and returns its inputs.
    pub(crate) fn release(&mut self) -> [Input; MAX_SEATS] {
        self.first_open = self.first_open + 1;
        self.known.iter_mut().for_each(KnownInputs::release);
        self.open.pop_front().expect("the frame is before the head").inputs
    }

    /// The first frame for which a seat's input has not been [pushed](Self::push).
    pub(crate) fn end_of(&self, seat: Seat) -> Frame {
        self.known[seat.index()].end()
    }

    /// Takes a seat's next input. The caller pushes none beyond the head.
    pub(crate) fn push(&mut self, seat: Seat, input: &Input) {
        let token = self.known[seat.index()].push(input);
        if let Some(queue) = self.endpoints.iter_mut().find_map(|it| it.queue_of(seat)) {
            queue.push_back(token);
        }
    }

    /// Moves the head on, unless the window is full. The local seats' inputs for it must have been
    /// pushed. Returns the frame that ggrs rolled back to, if it did.
    pub(crate) fn advance(&mut self) -> Option<Frame> {
        self.deliver_remote_inputs();
        let (mut next, mut loaded) = (self.head(), None);
        for &handle in &self.locals {
            let token = self.known.get(handle).map(|known| known.token_at(next));
            self.session.add_local_input(handle, token.unwrap_or_default()).expect("it is local");
        }
        for request in self.session.advance_frame().expect("the session runs and has its input") {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, Some(frame), None),
                GgrsRequest::LoadGameState { frame, .. } => {
                    next = self.start + frame.cast_unsigned();
                    assert!(next >= self.first_open, "ggrs reopened the confirmed frame {next}");
                    loaded = Some(next);
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    self.set_inputs(next, inputs.into_iter().map(|(token, _)| token));
                    next = next + 1;
                }
            }
        }
        loaded
    }

    fn set_inputs(&mut self, frame: Frame, tokens: impl Iterator<Item = Token>) {
        let index = (frame - self.first_open) as usize;
        if index == self.open.len() {
            self.open.push_back(OpenFrame { tokens: Default::default(), inputs: [Input::IDLE; _] });
        }
        let open = &mut self.open[index];
        for (seat, (known, token)) in self.known.iter().zip(tokens).enumerate() {
            if std::mem::replace(&mut open.tokens[seat], token) != token {
                known.resolve(token, frame, &mut open.inputs[seat]);
            }
        }
    }

    /// Each message also acknowledges all local inputs. ggrs gives up on an endpoint after 128
    /// unacknowledged ones, and the window stops the head long before that.
    fn deliver_remote_inputs(&mut self) {
        let mut mailbox = self.socket.mailbox();
        for endpoint in &mut self.endpoints {
            if let Some(inputs) = endpoint.next_message(self.handles, self.session.current_frame())
            {
                let message = Message::new(Body::Input(inputs)).build(&mut self.scratch);
                mailbox.incoming.push((endpoint.address(), message));
            }
        }
    }
}

fn connect(
    locals: &[usize],
    handles: usize,
    window: u32,
    endpoints: &[Endpoint],
    socket: Socket,
) -> Result<P2PSession<Config>, ggrs::GgrsError> {
    let mut builder = SessionBuilder::new()
        .with_num_players(handles)?
        .with_max_prediction_window(window as usize)
        .with_disconnect_timeout(NEVER)
        .with_disconnect_notify_delay(NEVER);
    for &handle in locals {
        builder = builder.add_player(PlayerType::Local, handle)?;
    }
    for endpoint in endpoints {
        for seat in endpoint.seats() {
            builder = builder.add_player(PlayerType::Remote(endpoint.address()), seat.index())?;
        }
    }
    builder.start_p2p_session(socket)
}

/// ggrs owns its socket, so the adaptor reaches it through a shared mailbox.
#[derive(Clone, Default)]
struct Socket(Arc<Mutex<Mailbox>>);

#[derive(Default)]
struct Mailbox {
    /// At most one message for each endpoint, once the handshake is over.
    incoming: Vec<(Seat, ggrs::Message)>,
    is_synchronized: bool,
}

impl Socket {
    fn mailbox(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().expect("nothing panics with the mailbox open")
    }
}

impl ggrs::NonBlockingSocket<Seat> for Socket {
    /// After the handshake ggrs sends nothing of use: only the inputs that it was just given, and
    /// timer traffic.
    fn send_to(&mut self, message: &ggrs::Message, seat: &Seat) {
        let mut mailbox = self.mailbox();
        if !mailbox.is_synchronized
            && let Body::SyncRequest { random_request } = Message::read(message).body
        {
            let reply = Message::new(Body::SyncReply { random_reply: random_request });
            mailbox.incoming.push((*seat, reply.build(&mut Vec::new())));
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(Seat, ggrs::Message)> {
        self.mailbox().incoming.drain(..).collect()
    }
}

#[cfg(test)]
mod tests {
    use gemlock_core::Held;

    use super::*;

    /// Gives a local seat an idle input, and advances.
    fn advance(adaptor: &mut Adaptor, local: u8) -> Option<Frame> {
        adaptor.push(Seat(local), &Input::IDLE);
        adaptor.advance()
    }

    #[test]
    fn a_late_command_rolls_back_to_its_frame_and_is_not_predicted_again() {
        let mut adaptor = Adaptor::new(Frame(0), (2, 24), |seat| seat == Seat(0), |_| true);
        for _ in 0..5 {
            assert_eq!(advance(&mut adaptor, 0), None);
        }
        let holding = Input { held: Held::pack(&3_u8).unwrap(), ..Input::IDLE };
        let click = Input { held: holding.held, ..Input::command(&9_u8) };
        adaptor.push(Seat(1), &Input::IDLE);
        adaptor.push(Seat(1), &click);
        assert_eq!(advance(&mut adaptor, 0), Some(Frame(1)));
        assert_eq!((adaptor.certain(), adaptor.head()), (Frame(2), Frame(6)));
        let remote: Vec<_> = (0..6).map(|frame| adaptor.inputs(Frame(frame))[1]).collect();
        assert_eq!(remote, [Input::IDLE, click, holding, holding, holding, holding]);
    }

    #[test]
    fn a_near_seat_counts_at_once_and_far_seats_wait_for_each_other() {
        let mut adaptor =
            Adaptor::new(Frame(0), (4, 24), |seat| seat == Seat(1), |seat| seat == Seat(2));
        advance(&mut adaptor, 1);
        let [a, b, c] = [1_u8, 2, 3].map(|command| Input::command(&command));
        adaptor.push(Seat(3), &c);
        adaptor.push(Seat(2), &b);
        assert_eq!(advance(&mut adaptor, 1), Some(Frame(0)));
        assert_eq!(adaptor.inputs(Frame(0)), [Input::IDLE, Input::IDLE, b, Input::IDLE]);
        adaptor.push(Seat(0), &a);
        assert_eq!(advance(&mut adaptor, 1), Some(Frame(0)));
        assert_eq!(adaptor.inputs(Frame(0)), [a, Input::IDLE, b, c]);
        assert_eq!(adaptor.certain(), Frame(1));
    }

    #[test]
    fn the_head_stops_at_the_window() {
        let mut adaptor = Adaptor::new(Frame(100), (3, 60), |_| false, |_| true);
        for _ in 0..500 {
            adaptor.advance();
        }
        assert_eq!((adaptor.certain(), adaptor.head()), (Frame(100), Frame(160)));
    }
}
