function sd = noise_sd(em, newdata)
    % NOISE_SD  The standard deviation of a stochastic simulator's runs about their mean.
    %   SD = emuq.noise_sd(EM, NEWDATA) has a value for each point.
    %
    %   See also emuq.emulate_stochastic.
    em = emuq.internal.of_form(em, 'stochastic');
    [x, known] = emuq.internal.points('newdata', newdata, em.inputs);
    sd = emuq.internal.spread(sqrt(emuq_gateway('stochastic_noise', em.bytes, x)), known);
end
