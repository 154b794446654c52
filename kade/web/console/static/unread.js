// How many of Kade's messages have not been seen, in the tab's title.
const title = document.title;
let count = 0;

export function addUnread(more) {
  document.title = `(${(count += more)}) ${title}`;
  return count;
}

export function clearUnread() {
  [count, document.title] = [0, title];
}
