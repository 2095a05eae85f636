name: wordcount
prompt: |
  Write wordcount(text), which returns the number of words in a string.
  A word is a run of characters that are not whitespace, so punctuation does not split one.
  Spaces, tabs and line breaks all separate words, and text with no words gives 0.
reference: |
  export function wordcount(text: string): number {
    let count = 0;
    let inWord = false;
    for (let i = 0; i < text.length; i++) {
      const isSpace = /\s/.test(text[i]);
      if (!isSpace && !inWord) count += 1;
      inWord = !isSpace;
    }
    return count;
  }
fault: off-by-one
fixtures:
  - { args: ['hello world'], expect: 2 }
  - { args: [''], expect: 0 }
  - { args: ['a'], expect: 1 }
  - { args: ['   '], expect: 0 }
  - { args: ['a b c'], expect: 3 }
  - { args: ['  padded   on both sides '], expect: 4 }
  - { args: ["one\ttwo\nthree"], expect: 3 }
  - { args: ['the quick brown fox jumps'], expect: 5, hidden: true }
  - { args: ["\n\t\r\n"], expect: 0, hidden: true }
  - { args: ["well-known, isn't it?"], expect: 3, hidden: true }
  - { args: [" x\r\ny  z"], expect: 3, hidden: true }
