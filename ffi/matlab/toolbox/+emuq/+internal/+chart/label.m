function label(panel, across, up)
    % LABEL  Names a panel's axes, with underscores shown as they are.
    xlabel(panel, across, 'Interpreter', 'none');
    ylabel(panel, up, 'Interpreter', 'none');
    box(panel, 'on');
end
