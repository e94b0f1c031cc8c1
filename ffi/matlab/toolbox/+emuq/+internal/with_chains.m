function fit = with_chains(fit, info)
    % WITH_CHAINS  A result's fields, with the verdict on its chains and each draw's place in them.
    fit = emuq.internal.merged(fit, info, {'chains', 'acceptance', 'rhat', 'ess'});
    fit.converged = info.converged == 1;
    [iteration, chain] = ndgrid(1:size(fit.draws, 1) / info.chains, 1:info.chains);
    fit.trace = struct('chain', chain(:), 'iteration', iteration(:));
end
