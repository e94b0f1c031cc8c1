function code = distribution_of(noise)
    % DISTRIBUTION_OF  The core's code for the option noise.
    words = {'function', 'run'};
    code = emuq.internal.code('of', words{1 + emuq.internal.flag('noise', noise)});
end
