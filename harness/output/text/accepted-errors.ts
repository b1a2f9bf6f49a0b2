/** The words about accepted and unaccepted errors that every output shares. */

export const describeAcceptedBy = (key: string | undefined): string =>
  key === undefined ? '' : `accepted by ${key === 'baseline' ? 'the baseline' : key}`;

/** For a list that has room only for the code. */
export const findingLabel = ({ code, acceptedBy }: { readonly code: string; readonly acceptedBy?: string }): string =>
  acceptedBy === 'baseline' ? `${code} (accepted)` : code;

/** Is followed by a result's `acceptWith`. */
export const HOW_TO_ACCEPT = 'Fix that, or accept it with this "expect" in the experiment:';
