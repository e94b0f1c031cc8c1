function chances = regime_probabilities(em, newdata)
    % REGIME_PROBABILITIES  The probability of each regime or class.
    %   P = emuq.regime_probabilities(EM, NEWDATA) has a row for each point, and a column for each
    %   of EM.regimes.label.
    %
    %   See also emuq.emulate_regimes, emuq.classify.
    em = emuq.internal.of_form(em, 'regimes');
    [x, known] = emuq.internal.points('newdata', newdata, em.inputs);
    chances = emuq_gateway('regimes_probabilities', em.bytes, numel(em.regimes.label), x);
    chances = emuq.internal.spread(chances, known);
end
