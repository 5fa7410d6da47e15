//! ggrs only compares and predicts inputs, so it gets a token in place of each. Its work then does
//! not depend on their size.

use std::collections::VecDeque;

use gemlock_core::{Frame, Input};
use serde::{Deserialize, Serialize};

/// The lowest bit says whether the input has a command. The others count how often the seat's held
/// controls or presence have changed. Zero is [`Input::IDLE`], as ggrs's first prediction needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Token(u32);

impl Token {
    /// The size of a token in bincode.
    pub(super) const BYTES: usize = size_of::<u32>();

    /// Appends the token as ggrs's messages encode it: in bincode, XORed with the previous one.
    pub(super) fn write_delta(self, previous: Self, deltas: &mut Vec<u8>) {
        deltas.extend((self.0 ^ previous.0).to_le_bytes());
    }

    fn without_command(self) -> Self {
        Self(self.0 & !1)
    }
}

/// Predicts the same held controls and no command. ggrs's own predictors would either repeat a
/// command or drop a held key.
pub(super) struct NeverRepeatCommand;

impl ggrs::InputPredictor<Token> for NeverRepeatCommand {
    fn predict(previous: Token) -> Token {
        previous.without_command()
    }
}

/// One seat's known inputs that are still needed, each with its token.
pub(super) struct KnownInputs {
    /// The frame of the first of `inputs`.
    first: Frame,
    inputs: VecDeque<(Token, Input)>,
    /// The input of the frame before `first`, without its command.
    before: (Token, Input),
}

impl KnownInputs {
    pub(super) fn starting_at(first: Frame) -> Self {
        Self { first, inputs: VecDeque::new(), before: (Token::default(), Input::IDLE) }
    }

    /// The first frame whose input is not known.
    pub(super) fn end(&self) -> Frame {
        self.first + self.inputs.len() as u32
    }

    pub(super) fn push(&mut self, input: &Input) -> Token {
        let (last_token, last) = self.inputs.back().unwrap_or(&self.before);
        let has_changed = input.present != last.present || input.held != last.held;
        let changes = last_token.without_command().0 + 2 * u32::from(has_changed);
        let token = Token(changes | u32::from(!input.command.is_empty()));
        self.inputs.push_back((token, *input));
        token
    }

    pub(super) fn token_at(&self, frame: Frame) -> Token {
        self.inputs[(frame - self.first) as usize].0
    }

    /// Writes the input that ggrs means by a token for a frame: the frame's own, or the prediction
    /// from an earlier one.
    pub(super) fn resolve(&self, token: Token, frame: Frame, input: &mut Input) {
        let until_frame = self.inputs.iter().take((frame - self.first) as usize + 1);
        let mut latest_first = until_frame.rev().chain([&self.before]);
        let (_, source) = latest_first
            .find(|(known, _)| known.without_command() == token.without_command())
            .expect("ggrs gives only tokens that it was given");
        input.set(source);
        if token == token.without_command() {
            input.command.clear();
        }
    }

    /// Forgets the oldest frame.
    pub(super) fn release(&mut self) {
        if let Some((token, input)) = self.inputs.front() {
            self.before.0 = token.without_command();
            self.before.1.set(input);
        }
        self.inputs.pop_front();
        self.first = self.first + 1;
    }
}
