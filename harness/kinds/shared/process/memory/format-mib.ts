import { formatNumber } from '../../../../core/primitives/format.js';

export const formatMiB = (mib: number): string => `${formatNumber(Number(mib.toFixed(mib < 10 ? 1 : 0)))} MiB`;
