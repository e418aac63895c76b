// On a narrow screen the strip of a bank's tabs scrolls: start it at the current one.
{
  const tab = document.querySelector(".bank-strip [aria-current]");
  if (tab) tab.parentNode.scrollLeft = tab.getBoundingClientRect().right - innerWidth + 48;
}
