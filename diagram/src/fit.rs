//! Fits words into a card, without a browser to measure them.

/// About how wide `text` is in the system font at `size` pixels.
pub fn text_width(text: &str, size: i32) -> i32 {
    text.chars().map(hundredths).sum::<i32>() * size / 100
}

/// Wraps `text` into at most `lines` lines of `width` pixels, and ends it with an ellipsis if there is more.
pub fn fit(text: &str, width: i32, size: i32, lines: usize) -> Vec<String> {
    let (mut fitted, mut rest) = (Vec::new(), text.trim());
    while !rest.is_empty() && fitted.len() < lines {
        let is_last = fitted.len() + 1 == lines;
        let mut room = width * 100 / size;
        let over = rest.char_indices().skip(1).find(|&(_, letter)| {
            room -= hundredths(letter);
            room < 60
        });
        let Some((over, letter)) = over else {
            fitted.push(rest.to_owned());
            break;
        };
        let line = &rest[..over];
        if is_last {
            let mut line = line.to_owned();
            line.pop();
            fitted.push(format!("{}…", line.trim_end()));
            break;
        }
        let end = if letter == ' ' || is_wide(letter) { over } else { line.rfind(' ').unwrap_or(over) };
        fitted.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    fitted
}

fn hundredths(letter: char) -> i32 {
    match letter {
        _ if is_wide(letter) => 100,
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | '\'' | '’' | '·' => 30,
        'f' | 'r' | 't' | '(' | ')' | '-' => 40,
        'm' | 'w' | 'M' | 'W' | '%' | '≥' | '≤' | '>' | '<' | '=' => 88,
        _ if letter.is_uppercase() => 68,
        _ => 60,
    }
}

fn is_wide(letter: char) -> bool {
    letter >= '\u{2e80}'
}

#[cfg(test)]
mod tests {
    use super::fit;

    #[test]
    fn wraps_at_spaces_and_between_chinese_characters() {
        assert_eq!(fit("Head of the department", 90, 12, 2), ["Head of the", "department"]);
        assert_eq!(fit("发起人所在部门的负责人审批", 62, 12, 2), ["发起人所在", "部门的负…"]);
        assert_eq!(fit("Short", 90, 12, 1), ["Short"]);
    }
}
