// Preact's templates. Whatever is put into one becomes text or an attribute's value, never markup.

import { createContext, h } from "preact";
import htm from "#vendor/htm";

export const html = htm.bind(h);

/** The address, so that a link is drawn again when it changes, though the page around it is not. */
export const CurrentAddress = createContext("");

/** True while the page is laid out for paper. */
export const Printing = createContext(false);
