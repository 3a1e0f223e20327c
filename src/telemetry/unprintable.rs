//! The characters by which foreign text could drive a terminal, or change the order in which a line is shown.

pub fn is_unprintable(character: char) -> bool {
    let sets_the_direction =
        matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let ends_a_line = matches!(character, '\u{2028}' | '\u{2029}');
    character.is_control() || sets_the_direction || ends_a_line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_of_direction_are_unprintable_and_letters_of_any_script_are_not() {
        assert!("\x1b\u{9b}\u{61c}\u{200f}\u{2028}\u{202a}\u{202e}\u{2066}\u{2069}".chars().all(is_unprintable));
        assert!(!"a \u{e9}\u{5d0}\u{627}\u{4e2d}".contains(is_unprintable));
    }
}
