import assert from "node:assert/strict";
import { test } from "node:test";
import { parseDay } from "#facts/calendar";
import { csv, jql } from "#text/exports";
import {
  businessTime,
  calendarTime,
  counted,
  duration,
  moment,
  percent,
  rate,
  setDayHours,
  span,
  timeUnits,
} from "#text/format";
import { onTwoLines, shortened } from "#text/labels";
import { containing } from "#text/search";
import { usedPercent } from "#text/targets";

const plain = (text) => text.replaceAll("\u00a0", " ");

test("a time takes the unit that suits it", () => {
  const days = [12.34, 1, 0.5, 1 / 48, 1 / 1440, 1e-6, 0, Number.NaN];
  const words = ["12.3 days", "1.0 days", "12.0 hours", "30 minutes", "1 minute", "<1 minute", "0 days", "–"];
  assert.deepEqual(days.map(duration).map(plain), words);
  assert.equal(plain(businessTime(0)), "0 business days");
});

test("a time under a day goes by the length of the business day", (context) => {
  context.after(() => setDayHours([24]));
  const told = () => [businessTime(0.25), duration(1 / 16), calendarTime(0.25), timeUnits().at(-1).perDay].join();
  setDayHours([8, 8]);
  assert.equal(plain(told()), "2.0 business hours,30 minutes,6.0 hours,480");
  setDayHours([8, 24]);
  assert.equal(plain(told()), "0.25 business days,0.06 days,6.0 hours,100");
});

test("a search ignores case and accents, on either side", () => {
  const words = ["Zoë Müller", "Łukasz Sørensen", "İstanbul Straße", "Cafe\u0301", "שָׁלוֹם", "कुल", null];
  const found = (text) => words.filter((_, at) => containing(words, text)[at]);
  for (const [at, text] of ["ZOE MULLER", "lukasz sorensen", "istanbul strasse", "café", "שלום"].entries()) {
    assert.deepEqual(found(text), [words[at]]);
  }
  assert.deepEqual(found("कल"), []);
});

test("one of a thing is singular", () => {
  assert.deepEqual(
    [0, 1, 1.5, 1200].map((count) => counted(count, "point")),
    ["0 points", "1 point", "1.5 points", "1,200 points"],
  );
});

test("only none reads as none, and only all as all", () => {
  assert.deepEqual([0, 0.001, 0.5, 0.999, 1].map(percent), ["0%", "<1%", "50%", ">99%", "100%"]);
  assert.deepEqual([0, 0.02, 5941].map(rate), ["0.0", "<0.1", "5,941"]);
});

test("dates name their year once, and times are in the report's zone", () => {
  assert.equal(plain(span(parseDay("2026-03-02"), parseDay("2026-09-08"))), "2 Mar – 8 Sep 2026");
  assert.equal(plain(span(parseDay("2025-12-29"), parseDay("2026-01-04"))), "29 Dec 2025 – 4 Jan 2026");
  assert.equal(moment(Date.UTC(2026, 8, 1, 23), "Asia/Kathmandu"), "2 Sep 2026, 04:45");
});

test("shortened names stay apart wherever they differ", () => {
  const filler = "waiting for the board ".repeat(3);
  for (const names of [
    [`${filler}north`, `${filler}south`],
    [`north ${filler}`, `south ${filler}`],
    [`${filler}north ${filler}`, `${filler}south ${filler}`],
  ]) {
    const [one, other] = shortened(names, 16);
    assert.match(one, /north/);
    assert.match(other, /south/);
    assert.ok(one.length <= 16);
  }
  assert.deepEqual(onTwoLines(["QA", "Awaiting Release"], 10), ["QA", "Awaiting\nRelease"]);
});

test("a spreadsheet takes no text for a formula, and numbers stay numbers", () => {
  const row = ["=1+1", " @x", "-2", "\tx", 'a "b", c', -2.5, Number.NaN, null];
  assert.equal(csv([row]), `\ufeff"'=1+1","' @x","'-2","'\tx","a ""b"", c",-2.5,,\r\n`);
});

test("keys are quoted for JQL", () => {
  assert.equal(jql(["AND-1", "B-2"]), 'key in ("AND-1", "B-2")');
});

test("a target's used time is rounded down, as the attention list has it", () => {
  assert.deepEqual([0.29, 0.799, 0.906, 0.999, 1].map(usedPercent), ["29%", "79%", "90%", "99%", "100%"]);
});
