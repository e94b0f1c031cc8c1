function values = shown_quantiles(d, probs)
    % SHOWN_QUANTILES  A distribution's quantiles for a table or an axis; a fitted one's are rough.
    if emuq.internal.is_fitted(d)
        sorted = sort(emuq.draws(d, 20000, 'seed', 0))';
        values = sorted(ceil(probs * numel(sorted)));
    else
        values = emuq.quantile(d, probs);
    end
end
