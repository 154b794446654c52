// How many of Kade's messages have not been seen, in the tab's title.
const title = document.title;
let count = 0;

export function unread(more) {
  count = more ? count + more : 0;
  document.title = count ? `(${count}) ${title}` : title;
  return count;
}
